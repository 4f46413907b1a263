package org.sparsetune.internal.matrix;

/** A matrix's entries, however they are stored. Each row's columns ascend. */
public interface SortedRows {
  /** Returns the position of a row's first entry; after the last row, the entry count. */
  long rowStart(int row);

  int column(long position);

  double value(long position);

  /** Returns the position of an entry, or -1 if it is not stored. */
  long find(int row, int column);

  /** Returns an entry, or 0 if it is not stored. */
  default double entry(int row, int column) {
    long position = find(row, column);
    return position < 0 ? 0 : value(position);
  }
}
