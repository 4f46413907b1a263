package org.sparsetune.internal.matrix;

import java.util.Arrays;

/**
 * A square matrix in plain arrays, on which loops are quick before the optimising compiler has seen
 * them. Row i has the positions from {@code start[i]} up to {@code start[i + 1]}, and its columns
 * ascend.
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record SparseRows(int[] start, int[] column, double[] value) {
  /** Copies a matrix with fewer than 2^31 entries. */
  public static SparseRows of(Csr matrix) {
    CsrView view = matrix.view();
    int entries = Math.toIntExact(matrix.nonzeros());
    int[] start = new int[matrix.rows() + 1];
    for (int row = 0; row < start.length; row++) {
      start[row] = (int) view.rowStart(row);
    }
    SparseRows copy = new SparseRows(start, new int[entries], new double[entries]);
    view.readColumns(0, copy.column, 0, entries);
    view.readValues(0, copy.value, 0, entries);
    return copy;
  }

  public int rows() {
    return start.length - 1;
  }

  /** Returns an entry, or 0 if it is not stored. */
  public double entry(int row, int ofColumn) {
    int position = Arrays.binarySearch(column, start[row], start[row + 1], ofColumn);
    return position < 0 ? 0 : value[position];
  }
}
