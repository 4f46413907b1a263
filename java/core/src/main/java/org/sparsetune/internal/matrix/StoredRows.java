package org.sparsetune.internal.matrix;

/** Reads a matrix's entries by position, whether they lie on the heap or off it. */
public interface StoredRows {
  int rows();

  /** Returns the position of a row's first entry; for {@code rows()}, the entry count. */
  long rowStart(int row);

  int column(long position);

  double value(long position);

  /**
   * Brings the entries at some positions into the cache. The result must be used, and means
   * nothing.
   */
  default long touch(long start, long end) {
    return 0;
  }
}
