package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.Locale;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Status;

/**
 * What a search found. The public {@code Eigenpairs} and {@code SingularTriplets} explain the
 * parts.
 *
 * @param isProved whether counts of negative pivots show that no value is missing
 * @param left the same as the right vectors, for eigenpairs
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays become the caller's
public record Findings(
    Status status,
    boolean isProved,
    int iterations,
    String method,
    double[] values,
    double[][] left,
    double[][] right,
    double[] residuals) {
  static Findings none() {
    return new Findings(
        Status.CONVERGED,
        true,
        0,
        "none",
        new double[0],
        new double[0][],
        new double[0][],
        new double[0]);
  }

  /** Takes pairs of a scaled problem, and changes the vectors to the caller's units. */
  static Findings ofPairs(
      Problem problem,
      Status status,
      Steps steps,
      double[] values,
      double[][] vectors,
      double[] residuals) {
    ProbedMatrix metric = problem.metric();
    double unit = metric == null ? 1 : Math.sqrt(metric.factor());
    for (double[] vector : vectors) {
      double factor = Math.copySign(unit, vector[Vectors.largestAt(vector)]);
      Vectors.scale(factor, vector);
    }
    return new Findings(
        status,
        false,
        steps.count(),
        steps.methods(),
        Arrays.stream(values).map(value -> problem.unscaled(value) + 0.0).toArray(),
        vectors,
        vectors,
        Arrays.stream(residuals).map(norm -> Math.abs(problem.unscaled(norm))).toArray());
  }

  public boolean converged() {
    return status == Status.CONVERGED;
  }

  Findings withStatus(Status next) {
    boolean staysProved = isProved && next == Status.CONVERGED;
    return new Findings(next, staysProved, iterations, method, values, left, right, residuals);
  }

  Findings withProof(boolean hasProof) {
    return new Findings(status, hasProof, iterations, method, values, left, right, residuals);
  }

  /** Returns the values in ascending order for the sign 1, and in descending order for -1. */
  Findings sorted(int sign) {
    int[] order = DenseMatrices.ascending(Arrays.stream(values).map(v -> sign * v).toArray());
    return new Findings(
        status,
        isProved,
        iterations,
        method,
        DenseMatrices.picked(values, order),
        DenseMatrices.picked(left, order),
        DenseMatrices.picked(right, order),
        DenseMatrices.picked(residuals, order));
  }

  /** Takes what to call the values and their vectors. */
  public String describe(String things) {
    return String.format(
        Locale.ROOT,
        "%d %s, %s after %d iterations of %s%s",
        values.length,
        things,
        converged() ? status : "not converged: " + status,
        iterations,
        method,
        isProved && values.length > 0 ? "; a count of pivots proves that none is missing" : "");
  }

  public void requireConverged(String things) {
    if (!converged()) {
      throw new ArithmeticException(describe(things));
    }
  }
}
