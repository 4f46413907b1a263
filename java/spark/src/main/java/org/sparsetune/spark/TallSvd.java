package org.sparsetune.spark;

import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.sparsetune.solver.Outcome;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.DeflatedSvd;

/**
 * The largest singular values σ of a {@link TallMatrix} and their vectors, from the eigenpairs of
 * A<sup>T</sup>A. For principal components, A lacks the means of its columns. If the search did not
 * converge, they are its last approximations.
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
    double[][] scaled = projections();
    Arrays.setAll(scaled, k -> Vectors.times(values[k] == 0 ? 0 : 1 / values[k], scaled[k]));
    return matrix.times(column, scaled);
  }

  /** Returns the means that were taken from the columns, or zeros if none were. */
  public double[] columnMeans() {
    return found.matrix.columnMeans();
  }

  /**
   * Returns the rows' variance along each right vector, σ² / (rows - 1). Unless the means were
   * subtracted, that is measured about zero.
   */
  public double[] explainedVariance() {
    return Arrays.stream(values())
        .map(sigma -> sigma * (sigma / Math.max(1, matrix.rows() - 1)))
        .toArray();
  }

  /**
   * Returns each of those variances as a share of the total over all columns. Unless the means were
   * subtracted, the matrix must still be open.
   */
  public double[] explainedVarianceRatio() {
    double norm = Vectors.norm(found.matrix.columnNorms());
    return Arrays.stream(values())
        .map(sigma -> norm == 0 ? 0 : Math.pow(sigma / norm, 2))
        .toArray();
  }

  /**
   * Returns each row's id with an array of its coordinates along the right vectors, after the
   * column means are taken off. The rows may be this matrix's own, or new ones.
   *
   * @throws IllegalArgumentException if the rows have other columns
   */
  public Dataset<Row> project(String column, TallMatrix rows) {
    if (rows.cols() != matrix.cols()
        || !rows.columnIds().table().except(matrix.columnIds().table()).isEmpty()) {
      throw new IllegalArgumentException(
          "the new rows must have the matrix's own %d columns, but have %d%s"
              .formatted(
                  matrix.cols(),
                  rows.cols(),
                  rows.cols() == matrix.cols() ? " with other ids" : ""));
    }
    return rows.times(column, projections());
  }

  /** Returns each right vector with the intercept that takes the means off. */
  private double[][] projections() {
    double[] means = columnMeans();
    double[][] vectors = right();
    for (int k = 0; k < vectors.length; k++) {
      double offset = Vectors.dot(means, vectors[k]);
      vectors[k] = Arrays.copyOf(vectors[k], means.length + 1);
      vectors[k][means.length] = -offset;
    }
    return vectors;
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
