package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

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
  private final EntryOrder order;

  CsrStorage(
      int rows, int cols, OffHeap rowPtr, IntPages columns, ValuePages values, EntryOrder order) {
    this.order = order;
    this.rows = rows;
    this.cols = cols;
    this.rowPtr = rowPtr;
    this.columns = columns;
    this.values = values;
  }

  /** Returns a matrix that shares this one's pattern. */
  public CsrStorage withValues(ValuePages newValues) {
    return new CsrStorage(rows, cols, rowPtr, columns, newValues, order);
  }

  public CsrStorage withValues(double[] inStorageOrder, int threads) {
    return withValues(ValuePages.copyOf(inStorageOrder, threads));
  }

  public CsrStorage withOrder(EntryOrder newOrder) {
    return new CsrStorage(rows, cols, rowPtr, columns, values, newOrder);
  }

  public CsrStorage inRowOrder() {
    return withOrder(EntryOrder.withinRows(null, 0, nonzeros()));
  }

  public EntryOrder order() {
    return order;
  }

  /** Returns values that come in the caller's order in the order of storage. */
  public double[] arrange(double[] given) {
    return order.arrange(requireNonNull(given, "values"), nonzeros());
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

  /**
   * Returns the end of the rows in [first, limit) whose entries lie side by side. It is {@code
   * first} if that row runs over the end of a page.
   */
  public int contiguousEnd(int first, int limit) {
    long start = rowStart(first);
    return firstRowReaching(
            start + columns.contiguousFrom(start) + 1, first, limit + 1, this::rowStart)
        - 1;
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
