package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.Locale;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Status;

/**
 * What a search found. The public {@code Eigenpairs} and {@code SingularTriplets} explain the
 * parts.
 *
 * @param left the same as the right vectors, for eigenpairs
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays become the caller's
public record Findings(
    Status status,
    int iterations,
    String method,
    double[] values,
    double[][] left,
    double[][] right,
    double[] residuals) {
  static Findings none() {
    return new Findings(
        Status.CONVERGED,
        0,
        "none",
        new double[0],
        new double[0][],
        new double[0][],
        new double[0]);
  }

  public boolean converged() {
    return status == Status.CONVERGED;
  }

  Findings withStatus(Status next) {
    return new Findings(next, iterations, method, values, left, right, residuals);
  }

  /** Returns the values in ascending order for the sign 1, and in descending order for -1. */
  Findings sorted(int sign) {
    int[] order = DenseMatrices.ascending(Arrays.stream(values).map(v -> sign * v).toArray());
    return new Findings(
        status,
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
        "%d %s, %s after %d iterations of %s",
        values.length,
        things,
        converged() ? status : "not converged: " + status,
        iterations,
        method);
  }

  public void requireConverged(String things) {
    if (!converged()) {
      throw new ArithmeticException(describe(things));
    }
  }
}
