package org.sparsetune.solver;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.Findings;
import org.sparsetune.internal.face.Results;

/**
 * Singular values σ and their vectors, with A v = σ u and Aᵀ u = σ v. If the search did not
 * converge, they are its last approximations. The arrays are the caller's own, and are not copied.
 */
public final class SingularTriplets {
  private static final String NAME = "singular triplets";

  private final Findings found;

  private final int rows;
  private final double[] means;
  private final double norm;

  SingularTriplets(Findings found, int rows, double[] means, double norm) {
    this.rows = rows;
    this.means = means;
    this.norm = norm;
    this.found = found;
  }

  public boolean converged() {
    return found.converged();
  }

  /** Returns why the search stopped. */
  public Outcome outcome() {
    return Results.outcome(found.status());
  }

  /** Returns the number of steps, each of which multiplied a block by A and one by Aᵀ. */
  public int iterations() {
    return found.iterations();
  }

  /** Returns the methods that ran, in words. */
  public String method() {
    return found.method();
  }

  /** Returns the singular values, the largest first. */
  public double[] values() {
    return found.values();
  }

  /** Returns the orthonormal vectors u, as {@code [triplet][row]}. */
  public double[][] left() {
    return found.left();
  }

  /** Returns the orthonormal vectors v, as {@code [triplet][column]}. */
  public double[][] right() {
    return found.right();
  }

  /** Returns for each triplet the larger of ‖A v - σ u‖ and ‖Aᵀ u - σ v‖, computed afresh. */
  public double[] residuals() {
    return found.residuals();
  }

  /** Returns the means that were taken from the columns, or zeros if none were. */
  public double[] columnMeans() {
    return means;
  }

  /**
   * Returns the rows' variance along each right vector, σ² / (rows - 1). Unless the means were
   * subtracted, that is measured about zero.
   */
  public double[] explainedVariance() {
    return Arrays.stream(values()).map(sigma -> sigma * (sigma / Math.max(1, rows - 1))).toArray();
  }

  /**
   * Returns each of those variances as a share of the total over all columns. The total needs the
   * entries, so the shares are NaN for an operator that is no plan.
   */
  public double[] explainedVarianceRatio() {
    return Arrays.stream(values())
        .map(sigma -> norm == 0 ? 0 : Math.pow(sigma / norm, 2))
        .toArray();
  }

  /** Returns a row's coordinates along the right vectors, after the column means are taken off. */
  public double[] project(double[] row) {
    checkColumns(row.length);
    double[] centred = row.clone();
    Vectors.combine(-1, means, 1, centred, 0, centred.length);
    return Arrays.stream(right()).mapToDouble(v -> Passes.dot(v, centred, 0, v.length)).toArray();
  }

  /** Does the same for each row of a matrix, and returns {@code [row][component]}. */
  public double[][] project(CsrMatrix newRows) {
    checkColumns(newRows.cols());
    double[][] coordinates = new double[newRows.rows()][];
    double[] origin = project(new double[means.length]);
    int[] columns = new int[means.length];
    double[] entries = new double[means.length];
    for (int row = 0; row < coordinates.length; row++) {
      int length = newRows.copyRow(row, columns, entries, 0);
      coordinates[row] = origin.clone();
      addProducts(columns, entries, length, coordinates[row]);
    }
    return coordinates;
  }

  private void addProducts(int[] columns, double[] entries, int length, double[] sums) {
    for (int j = 0; j < sums.length; j++) {
      double[] v = right()[j];
      for (int k = 0; k < length; k++) {
        sums[j] += entries[k] * v[columns[k]];
      }
    }
  }

  private void checkColumns(int columns) {
    if (columns != means.length) {
      throw new IllegalArgumentException(
          "the new rows have %d columns, but the matrix has %d".formatted(columns, means.length));
    }
  }

  /**
   * Returns these triplets if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public SingularTriplets orThrow() {
    found.requireConverged(NAME);
    return this;
  }

  @Override
  public String toString() {
    return found.describe(NAME);
  }
}
