package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.tile.Layout;

/** The slice layouts. They differ in where a step finds its x, and where the eight sums go. */
public enum SliceLayout implements Layout {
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
  STENCILS(4, 1);

  private final int rowsPerSlice;
  private final int columnsPerStep;

  SliceLayout(int rowsPerSlice, int columnsPerStep) {
    this.rowsPerSlice = rowsPerSlice;
    this.columnsPerStep = columnsPerStep;
  }

  /** Returns how many rows a slice's header names. */
  public int rowsPerSlice() {
    return rowsPerSlice;
  }

  public int columnsPerStep() {
    return columnsPerStep;
  }

  @Override
  public String label() {
    return this == STENCILS ? DIAGONALS.label() : Layout.super.label();
  }
}
