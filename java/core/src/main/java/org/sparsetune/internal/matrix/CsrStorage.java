package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.ref.Reference;
import java.util.function.IntToLongFunction;
import org.sparsetune.internal.memory.IntPages;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.memory.ValuePages;

/**
 * The arrays behind a {@code CsrMatrix}. Each row's columns are in range, ascending and distinct.
 * The fences keep the memory from being freed in the middle of the last read.
 */
public final class CsrStorage {
  private final int rows;
  private final int cols;
  private final OffHeap rowPtr;
  private final IntPages columns;
  private final ValuePages values;

  CsrStorage(int rows, int cols, OffHeap rowPtr, IntPages columns, ValuePages values) {
    this.rows = rows;
    this.cols = cols;
    this.rowPtr = rowPtr;
    this.columns = columns;
    this.values = values;
  }

  public int rows() {
    return rows;
  }

  public int cols() {
    return cols;
  }

  public long nonzeros() {
    return rowStart(rows);
  }

  /** Returns the position of a row's first entry; for {@code rows()}, the entry count. */
  public long rowStart(int row) {
    try {
      return rowPtr.segment().getAtIndex(JAVA_LONG, row);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  public int rowLength(int row) {
    return (int) (rowStart(row + 1) - rowStart(row));
  }

  public int column(long position) {
    try {
      return columns.get(position);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  public double value(long position) {
    try {
      return values.get(position);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  public void readColumns(long position, int[] to, int start, int count) {
    try {
      columns.read(position, to, start, count);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  public void readValues(long position, double[] to, int start, int count) {
    try {
      values.read(position, to, start, count);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Returns the addresses of a row's pointer, columns and values, valid while this is reachable.
   */
  public long[] addresses(int row) {
    long start = rowStart(row);
    return new long[] {
      rowPtr.segment().address() + (long) row * Long.BYTES,
      columns.address(start),
      values.address(start)
    };
  }

  /** Returns how many entries from a position lie side by side. */
  public int contiguousFrom(long position) {
    return columns.contiguousFrom(position);
  }

  /** Returns the position of an entry, or -1 if it is not stored. */
  public long find(int row, int column) {
    long low = rowStart(row);
    long high = rowStart(row + 1);
    while (low < high) {
      long middle = (low + high) >>> 1;
      int found = column(middle);
      if (found == column) {
        return middle;
      }
      if (found < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -1;
  }

  /** Returns the first row in [from, to] at which a rising function reaches a goal, or to. */
  public static int firstRowReaching(long goal, int from, int to, IntToLongFunction rising) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rising.applyAsLong(middle) < goal) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
