package org.sparsetune.internal.format;

import java.util.Locale;

/** How a tile stores its entries. Each has a kernel in {@code native/kernels}, in this order. */
public enum Layout {
  CSR(0, 0),
  /** Eight rows of like length, from anywhere in a panel, with a column for each entry. */
  SORTED_SLICES(8, 8),
  /** Eight consecutive rows, with a column for each entry. */
  SLICES(1, 8),
  /** One row across all eight lanes, with a column for each entry. */
  LONG_ROWS(1, 8),
  /** Eight consecutive rows, with one column for each piece of a diagonal. */
  DIAGONALS(1, 1),
  /** Eight consecutive rows, with one index for each column that they share. */
  COLUMNS(1, 1),
  /** One row, with one index for each eight consecutive columns. */
  RUNS(1, 1),
  /** Four slices of DIAGONALS that share their diagonals, and any dictionary codes. */
  STENCILS(4, 1),
  BLOCKS(0, 0),
  MIRRORED_DIAGONALS(0, 0),
  PACK(0, 0),
  /** CSR in the arrays of the matrix itself. */
  IN_PLACE(0, 0);

  /** The lanes of a slice, on every CPU. */
  public static final int HEIGHT = 8;

  /** The value of a lane that holds no entry. Stored zeros are always positive. */
  public static final double PADDING = -0.0;

  private final int rowsPerSlice;
  private final int columnsPerStep;

  Layout(int rowsPerSlice, int columnsPerStep) {
    this.rowsPerSlice = rowsPerSlice;
    this.columnsPerStep = columnsPerStep;
  }

  /** Returns how many rows a slice's header names, or 0 if this layout has no slices. */
  public int rowsPerSlice() {
    return rowsPerSlice;
  }

  public int columnsPerStep() {
    return columnsPerStep;
  }

  public boolean gathers() {
    return columnsPerStep == HEIGHT || this == CSR || this == IN_PLACE;
  }

  public String label() {
    return this == CSR ? name() : name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
