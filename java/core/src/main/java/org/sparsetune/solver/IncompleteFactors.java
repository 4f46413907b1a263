package org.sparsetune.solver;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.matrix.RowAppender;

/**
 * L and U on the matrix's own pattern; L has a unit diagonal. For a symmetric matrix U is D times
 * the transpose of L, so with positive pivots this is also incomplete Cholesky.
 */
final class IncompleteFactors implements Preconditioner {
  private static final double FIRST_SHIFT = 1e-3;

  /** A diagonal enlarged by this much outweighs any row of a positive definite matrix. */
  private static final double LAST_SHIFT = 1e10;

  private static final double LEAST_PIVOT = 1e-14;

  private final int rows;
  private final int[] start;
  private final int[] column;
  private final double[] value;
  private final int[] diagonal;
  private final double[] inversePivot;
  private double shift;

  private IncompleteFactors(CsrMatrix matrix) {
    if (matrix.nonzeros() > RowAppender.MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "incomplete factors hold fewer than 2^31 entries, but the matrix has "
              + matrix.nonzeros());
    }
    rows = matrix.rows();
    start = new int[rows + 1];
    column = new int[(int) matrix.nonzeros()];
    value = new double[column.length];
    diagonal = new int[rows];
    inversePivot = new double[rows];
  }

  static Preconditioner lu(CsrMatrix matrix) {
    IncompleteFactors factors = new IncompleteFactors(matrix);
    int failed = factors.factorise(matrix, false);
    return failed < 0
        ? factors
        : Unbuilt.at(failed, "ILU(0): the pivot", factors.pivot(failed), false);
  }

  static Preconditioner cholesky(CsrMatrix matrix) {
    double[] entries = matrix.diagonal();
    for (int row = 0; row < entries.length; row++) {
      if (!(entries[row] > 0)) {
        return Unbuilt.at(row, "IC(0): the diagonal entry", entries[row], true);
      }
    }
    IncompleteFactors factors = new IncompleteFactors(matrix);
    for (int failed;
        (failed = factors.factorise(matrix, true)) >= 0;
        factors.shift = Math.max(FIRST_SHIFT, 4 * factors.shift)) {
      if (factors.shift > LAST_SHIFT || Double.isNaN(factors.pivot(failed))) {
        return Unbuilt.at(failed, "IC(0): the pivot", factors.pivot(failed), true);
      }
    }
    return factors;
  }

  private double pivot(int row) {
    return diagonal[row] < 0 ? 0 : value[diagonal[row]];
  }

  /** Returns the first row whose pivot fails, or -1. */
  private int factorise(CsrMatrix matrix, boolean positive) {
    int[] placeInRow = new int[rows];
    Arrays.fill(placeInRow, -1);
    for (int row = 0; row < rows; row++) {
      int from = start[row];
      int to = from + matrix.copyRow(row, column, value, from);
      start[row + 1] = to;
      diagonal[row] = Arrays.binarySearch(column, from, to, row);
      if (diagonal[row] < 0) {
        return row;
      }
      value[diagonal[row]] *= 1 + shift;
      double before = Math.abs(pivot(row));
      for (int k = from; k < to; k++) {
        placeInRow[column[k]] = k;
      }
      for (int k = from; k < diagonal[row]; k++) {
        eliminate(k, to, placeInRow);
      }
      inversePivot[row] = 1 / pivot(row);
      if (!((positive ? pivot(row) : Math.abs(pivot(row))) > LEAST_PIVOT * before)
          || !Double.isFinite(inversePivot[row] * pivot(row))) {
        return row;
      }
    }
    return -1;
  }

  /** Subtracts from the entries after k a multiple of the row that entry k's column names. */
  private void eliminate(int k, int rowEnd, int[] placeInRow) {
    int upper = column[k];
    value[k] *= inversePivot[upper];
    int from = diagonal[upper] + 1;
    int to = start[upper + 1];
    // Walking one dense row for every other row would take quadratic time.
    if ((to - from) / 8 > rowEnd - k) {
      for (int own = k + 1; own < rowEnd; own++) {
        int other = Arrays.binarySearch(column, from, to, column[own]);
        value[own] -= other < 0 ? 0 : value[k] * value[other];
      }
      return;
    }
    for (int other = from; other < to; other++) {
      int own = placeInRow[column[other]];
      if (own > k) {
        value[own] -= value[k] * value[other];
      }
    }
  }

  @Override
  public void apply(double[] r, double[] z) {
    Run.checkPreconditioned(rows, r, z);
    for (int row = 0; row < rows; row++) {
      double sum = r[row];
      for (int k = start[row]; k < diagonal[row]; k++) {
        sum -= value[k] * z[column[k]];
      }
      z[row] = sum;
    }
    for (int row = rows - 1; row >= 0; row--) {
      double sum = z[row];
      for (int k = start[row + 1] - 1; k > diagonal[row]; k--) {
        sum -= value[k] * z[column[k]];
      }
      z[row] = sum * inversePivot[row];
    }
  }

  @Override
  public String note() {
    return shift == 0
        ? ""
        : "IC(0) met a pivot that was not positive, and shifted the diagonal by "
            + shift
            + " of itself";
  }
}
