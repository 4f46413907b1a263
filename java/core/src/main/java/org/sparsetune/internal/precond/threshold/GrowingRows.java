package org.sparsetune.internal.precond.threshold;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/** Sparse rows on the heap, to which entries are appended. Their columns are in any order. */
final class GrowingRows {
  final int[] start;
  int[] column;
  double[] value;
  int rows;
  int size;

  GrowingRows(int mostRows, int expectedEntries) {
    start = new int[mostRows + 1];
    column = new int[Math.max(1, expectedEntries)];
    value = new double[column.length];
  }

  /** Copies a matrix without its stored zeros. */
  static GrowingRows of(Csr matrix) {
    CsrView a = matrix.view();
    GrowingRows copy = new GrowingRows(matrix.rows(), Math.toIntExact(matrix.nonzeros()));
    for (int row = 0; row < matrix.rows(); row++) {
      for (long k = a.rowStart(row), end = a.rowStart(row + 1); k < end; k++) {
        if (a.value(k) != 0) {
          copy.add(a.column(k), a.value(k));
        }
      }
      copy.endRow();
    }
    return copy;
  }

  void add(int toColumn, double entry) {
    if (size == column.length) {
      column = Arrays.copyOf(column, size + size / 2 + 1);
      value = Arrays.copyOf(value, column.length);
    }
    column[size] = toColumn;
    value[size++] = entry;
  }

  void endRow() {
    start[++rows] = size;
  }

  double dot(int row, double[] x) {
    double sum = 0;
    for (int k = start[row]; k < start[row + 1]; k++) {
      sum += value[k] * x[column[k]];
    }
    return sum;
  }
}
