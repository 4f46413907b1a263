package org.sparsetune.spark;

import org.sparsetune.CsrMatrix;

/** Copies a matrix's rows, one at a time, into arrays that it reuses. */
final class RowReader {
  int[] columns = {};
  double[] values = {};

  private final CsrMatrix matrix;

  RowReader(CsrMatrix matrix) {
    this.matrix = matrix;
  }

  /** Returns the row's length. */
  int read(int row) {
    int length = matrix.rowLength(row);
    if (length > columns.length) {
      columns = new int[length];
      values = new double[length];
    }
    return matrix.copyRow(row, columns, values, 0);
  }
}
