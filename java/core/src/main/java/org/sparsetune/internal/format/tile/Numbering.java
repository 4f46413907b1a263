package org.sparsetune.internal.format.tile;

import org.sparsetune.internal.matrix.Csr;

/** The rows and columns of a matrix in the order in which they are encoded. */
public interface Numbering {
  /** Returns the entries in all rows before a row. */
  long rowStart(int row);

  /** Returns the position in the matrix from which the sources of a task at this row count. */
  long base(int firstRow);

  /** Appends rows [from, to), numbered from {@code firstRow}. */
  void read(int from, int to, int firstRow, long base, Entries into);

  /** Returns whether this is the matrix's own, in which each row's columns ascend. */
  boolean isGiven();

  /** The numbering that the matrix came in. */
  record Given(Csr matrix) implements Numbering {
    @Override
    public long rowStart(int row) {
      return matrix.rowStart(row);
    }

    @Override
    public long base(int firstRow) {
      return matrix.rowStart(firstRow);
    }

    @Override
    public void read(int from, int to, int firstRow, long base, Entries into) {
      into.readRows(matrix, from, to, firstRow, base);
    }

    @Override
    public boolean isGiven() {
      return true;
    }
  }
}
