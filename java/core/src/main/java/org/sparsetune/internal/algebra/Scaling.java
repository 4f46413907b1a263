package org.sparsetune.internal.algebra;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;

/** Multiplies a matrix's entries by factors. The result shares the pattern. */
public final class Scaling {
  private Scaling() {}

  public static Csr of(Csr matrix, double factor, int threads) {
    return RowValues.map(matrix, (_, _, value) -> factor * value, threads);
  }

  /** Returns the matrix of rowFactors[i] a[i][j] columnFactors[j]. Null stands for all ones. */
  public static Csr of(
      Csr matrix, double @Nullable [] rowFactors, double @Nullable [] columnFactors, int threads) {
    if (rowFactors != null) {
      Checks.length("rowFactors", rowFactors.length, matrix.rows(), "rows");
    }
    if (columnFactors != null) {
      Checks.length("columnFactors", columnFactors.length, matrix.cols(), "columns");
    }
    return RowValues.map(
        matrix,
        (row, column, value) ->
            scale(
                value,
                rowFactors == null ? 1 : rowFactors[row],
                columnFactors == null ? 1 : columnFactors[column]),
        threads);
  }

  /**
   * Treats both factors alike, so that equal factors keep a symmetric matrix exactly symmetric. If
   * their product alone overflows or underflows, they are applied in turn.
   */
  private static double scale(double value, double r, double c) {
    double both = Math.abs(r * c);
    return both >= Double.MIN_NORMAL && both <= Double.MAX_VALUE
        ? value * (r * c)
        : value * Math.max(r, c) * Math.min(r, c);
  }
}
