package org.sparsetune.internal.algebra;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.StoredRows;
import org.sparsetune.internal.runtime.Cells;

/** Passes over the values of each row. */
public final class RowValues {
  /** An entry's new value. */
  interface Mapping {
    double apply(int row, int column, double value);
  }

  private RowValues() {}

  /** Returns a matrix with the same pattern and new values. */
  static Csr map(Csr matrix, Mapping mapping, int threads) {
    return Csr.on(
        matrix.pattern(),
        values ->
            Partition.of(matrix, threads)
                .run((from, to, _) -> map(new CsrCells(matrix), from, to, mapping, values)));
  }

  private static void map(CsrCells a, int from, int to, Mapping mapping, MemorySegment target) {
    Cells values = new Cells(target);
    for (int row = from; row < to; row++) {
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
        values.setDouble(k, mapping.apply(row, a.column(k), a.value(k)));
      }
    }
  }

  /** Returns each row's sum, added by ascending column. */
  public static double[] sums(Csr matrix, int threads) {
    CsrCells a = new CsrCells(matrix);
    double[] sums = new double[matrix.rows()];
    Partition.of(matrix, threads)
        .run(
            (from, to, _) -> {
              for (int row = from; row < to; row++) {
                double sum = 0;
                for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
                  sum += a.value(k);
                }
                sums[row] = sum;
              }
            });
    return sums;
  }

  /**
   * Sets each norms[i] to the 2-norm of the terms a[i][j] x[j], where a null x stands for ones. The
   * squares neither overflow nor vanish.
   */
  public static double[] norms(StoredRows a, double @Nullable [] x, double[] norms, int threads) {
    new Partition(a.rows(), a::rowStart, threads)
        .run(
            (from, to, _) -> {
              for (int row = from; row < to; row++) {
                norms[row] = norm(a, x, a.rowStart(row), a.rowStart(row + 1));
              }
            });
    return norms;
  }

  private static double norm(StoredRows a, double @Nullable [] x, long from, long to) {
    double squares = squares(a, x, 1, from, to);
    if (Vectors.isSafeSum(squares)) {
      return Math.sqrt(squares);
    }
    double factor = Vectors.rescaling(squares);
    return Math.sqrt(squares(a, x, factor, from, to)) / factor;
  }

  private static double squares(
      StoredRows a, double @Nullable [] x, double factor, long from, long to) {
    double squares = 0;
    for (long k = from; k < to; k = Cells.next(k)) {
      double term = a.value(k) * (x == null ? 1 : x[a.column(k)]) * factor;
      squares += term * term;
    }
    return squares;
  }

  /** Returns the main diagonal, with 0 where it is not stored. */
  public static double[] diagonal(Csr matrix, int threads) {
    CsrCells a = new CsrCells(matrix);
    double[] diagonal = new double[Math.min(matrix.rows(), matrix.cols())];
    new Partition(diagonal.length, matrix::rowStart, threads)
        .run(
            (from, to, _) -> {
              for (int row = from; row < to; row++) {
                long position = a.find(row, row);
                diagonal[row] = position < 0 ? 0 : a.value(position);
              }
            });
    return diagonal;
  }
}
