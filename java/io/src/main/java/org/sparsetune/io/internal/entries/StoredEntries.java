package org.sparsetune.io.internal.entries;

import org.sparsetune.CsrMatrix;

/** Steps through a matrix's entries, row by row and by rising column. */
public final class StoredEntries {
  public int row = -1;

  private final CsrMatrix matrix;
  private int[] columns = {};
  private double[] values = {};
  private int length;
  private int at;

  public StoredEntries(CsrMatrix matrix) {
    this.matrix = matrix;
  }

  /** Moves to the next entry, and returns false if there is none. */
  public boolean next() {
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

  public int column() {
    return columns[at];
  }

  public double value() {
    return values[at];
  }
}
