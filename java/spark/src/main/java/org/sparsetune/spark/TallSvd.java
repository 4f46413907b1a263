package org.sparsetune.spark;

import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.sparsetune.solver.Outcome;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.DeflatedSvd;

/**
 * The largest singular values σ of a {@link TallMatrix} and their vectors, from the eigenpairs of
 * A<sup>T</sup>A. If the search did not converge, they are its last approximations.
 */
public final class TallSvd {
  private final TallMatrix matrix;
  private final DeflatedSvd found;

  TallSvd(TallMatrix matrix, DeflatedSvd found) {
    this.matrix = matrix;
    this.found = found;
  }

  public boolean converged() {
    return outcome() == Outcome.CONVERGED;
  }

  /** Returns why the search stopped. It is {@code ILL_CONDITIONED} if rounding hides a value. */
  public Outcome outcome() {
    return found.outcome;
  }

  /** Returns the number of steps, each of which took at most one job. */
  public int iterations() {
    return found.iterations;
  }

  /** Returns the singular values, the largest first. */
  public double[] values() {
    return found.values.stream().mapToDouble(Double::doubleValue).toArray();
  }

  /** Returns the orthonormal vectors v, as {@code [triplet][column]}. */
  public double[][] right() {
    return found.vectors.stream().map(double[]::clone).toArray(double[][]::new);
  }

  /**
   * Returns each row's id with an array of its entries in the vectors u = A v / σ, as {@link
   * TallMatrix#times} does. Where σ is 0, so is u.
   */
  public Dataset<Row> left(String column) {
    double[] values = values();
    double[][] scaled = right();
    Arrays.setAll(scaled, k -> Vectors.times(values[k] == 0 ? 0 : 1 / values[k], scaled[k]));
    return matrix.times(column, scaled);
  }

  /**
   * Returns these triplets if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public TallSvd orThrow() {
    if (!converged()) {
      throw new ArithmeticException(toString());
    }
    return this;
  }

  @Override
  public String toString() {
    return "%d singular values, %s after %d iterations"
        .formatted(
            found.values.size(),
            converged() ? outcome() : "not converged: " + outcome(),
            iterations());
  }
}
