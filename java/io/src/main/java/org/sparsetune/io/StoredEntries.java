package org.sparsetune.io;

import org.sparsetune.CsrMatrix;

/** Steps through a matrix's entries, row by row and by rising column. */
final class StoredEntries {
  int row = -1;

  private final CsrMatrix matrix;
  private int[] columns = {};
  private double[] values = {};
  private int length;
  private int at;

  StoredEntries(CsrMatrix matrix) {
    this.matrix = matrix;
  }

  /** Moves to the next entry, and returns false if there is none. */
  boolean next() {
    for (at++; at >= length; at = 0) {
      if (row + 1 == matrix.rows()) {
        return false;
      }
      if (matrix.rowLength(++row) > columns.length) {
        columns = new int[matrix.rowLength(row)];
        values = new double[columns.length];
      }
      length = matrix.copyRow(row, columns, values, 0);
    }
    return true;
  }

  int column() {
    return columns[at];
  }

  double value() {
    return values[at];
  }
}
