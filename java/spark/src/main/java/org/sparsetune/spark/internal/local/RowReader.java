package org.sparsetune.spark.internal.local;

import org.sparsetune.CsrMatrix;

/** Copies a matrix's rows, one at a time, into arrays that it reuses. */
public final class RowReader {
  public int[] columns = {};
  public double[] values = {};

  private final CsrMatrix matrix;

  public RowReader(CsrMatrix matrix) {
    this.matrix = matrix;
  }

  /** Returns the row's length. */
  public int read(int row) {
    int length = matrix.rowLength(row);
    if (length > columns.length) {
      columns = new int[length];
      values = new double[length];
    }
    return matrix.copyRow(row, columns, values, 0);
  }
}
