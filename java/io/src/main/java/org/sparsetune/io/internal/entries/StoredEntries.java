package org.sparsetune.io.internal.entries;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** Steps through a matrix's entries, row by row and by rising column. */
public final class StoredEntries {
  public int row = -1;

  private final CsrMatrix matrix;
  private final @Nullable StoredEntries imaginary;
  private int[] columns = {};
  private double[] values = {};
  private int length;
  private int at;

  public StoredEntries(CsrMatrix matrix) {
    this(List.of(matrix));
  }

  /** Takes a real matrix, or the two parts of a complex one. */
  public StoredEntries(List<CsrMatrix> parts) {
    matrix = parts.getFirst();
    imaginary = parts.size() == 2 ? new StoredEntries(parts.getLast()) : null;
  }

  /** Moves to the next entry, and returns false if there is none. */
  public boolean next() {
    if (imaginary != null) {
      imaginary.next();
    }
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

  public double imaginary() {
    return imaginary == null ? 0 : imaginary.value();
  }
}
