package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.memory.IntPages;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.memory.ValuePages;

/** Collects entries in any order, off the heap, and sorts them into rows. */
public final class Triplets {
  private static final int BATCH = 1 << 12;

  /** Each thread reads every entry's row, so more threads gain little. */
  private static final int MOST_THREADS = 8;

  private final int rows;
  private final int cols;
  private IntPages rowOf = new IntPages();
  private IntPages columnOf = new IntPages();
  private ValuePages valueOf = new ValuePages();
  private long size;
  private int lastRow;
  private boolean byRows = true;

  /** Whether a build ran out of memory after it had used up the triplets. */
  private boolean spoilt;

  /** Stands in for the triplets after a build, which frees them. */
  private @Nullable CsrStorage built;

  public Triplets(int rows, int cols) {
    RowAppender.checkShape(rows, cols);
    this.rows = rows;
    this.cols = cols;
  }

  public void add(int row, int column, double value) {
    check(row, column);
    reopen();
    try {
      rowOf.set(size, row);
      columnOf.set(size, column);
      valueOf.set(size, value);
    } finally {
      Reference.reachabilityFence(this);
    }
    size++;
    byRows &= row >= lastRow;
    lastRow = row;
  }

  /** Adds all entries or none. */
  public void addAll(int[] newRows, int[] newColumns, double[] newValues, int count) {
    reopen();
    int[] rowCopy = new int[Math.min(count, BATCH)];
    int[] columnCopy = new int[rowCopy.length];
    int last = lastRow;
    int descents = 0;
    // A private copy is checked and stored, so that a caller's thread cannot change it in between.
    for (int done = 0, n; done < count; done += n) {
      n = Math.min(BATCH, count - done);
      System.arraycopy(newRows, done, rowCopy, 0, n);
      System.arraycopy(newColumns, done, columnCopy, 0, n);
      for (int k = 0; k < n; last = rowCopy[k++]) {
        check(rowCopy[k], columnCopy[k]);
        descents |= rowCopy[k] - last;
      }
      rowOf.write(size + done, rowCopy, n);
      columnOf.write(size + done, columnCopy, n);
    }
    try {
      valueOf.write(size, newValues, count);
    } finally {
      Reference.reachabilityFence(this);
    }
    size += count;
    byRows &= descents >= 0;
    lastRow = last;
  }

  private void check(int row, int column) {
    if (row < 0 || row >= rows || column < 0 || column >= cols) {
      throw new IllegalArgumentException(
          "entry (%d, %d) is outside a %d x %d matrix; indices start at 0"
              .formatted(row, column, rows, cols));
    }
  }

  /** Returns the matrix, which remembers the order in which the entries came. */
  public CsrStorage build() {
    return build(true, 1);
  }

  /** Returns the matrix as if its entries had come row by row. */
  public CsrStorage buildInRowOrder(int threads) {
    return build(false, Math.min(threads, MOST_THREADS)).inRowOrder();
  }

  private CsrStorage build(boolean keepsOrder, int threads) {
    if (built == null) {
      checkIntact();
      RawRows raw = moveIntoRows(keepsOrder, size < 16 * BATCH ? 1 : threads);
      spoilt = true;
      CsrStorage storage = keepsOrder ? raw.finishInOrder() : raw.finishQuickly(threads);
      if (keepsOrder && !byRows) {
        storage = storage.withOrder(storage.order().afterRowSort(rowOf));
      }
      built = keepsOrder ? storage : storage.inRowOrder();
      rowOf = new IntPages();
      columnOf = new IntPages();
      valueOf = new ValuePages();
      size = 0;
      lastRow = 0;
      byRows = true;
      spoilt = false;
    }
    return built;
  }

  private void checkIntact() {
    if (spoilt) {
      throw new IllegalStateException("an earlier build failed, and the builder cannot go on");
    }
  }

  /** Adds the earlier entries again in their order. The first of duplicates carries their sum. */
  private void reopen() {
    checkIntact();
    CsrStorage earlier = built;
    if (earlier == null) {
      return;
    }
    built = null;
    BitSet seen = new BitSet();
    for (int entry = 0, count = Math.toIntExact(earlier.order().given()); entry < count; entry++) {
      int k = earlier.order().position(entry);
      int row = CsrStorage.firstRowReaching(k + 1L, 0, rows, earlier::rowStart) - 1;
      add(row, earlier.column(k), seen.get(k) ? 0 : earlier.value(k));
      seen.set(k);
    }
  }

  /**
   * A counting sort. The values move first and are freed before the columns move, so that at most
   * twice the matrix is held. With {@code keepsOrder}, each entry's row gives way to its new place.
   */
  private RawRows moveIntoRows(boolean keepsOrder, int threads) {
    OffHeap rowPtr = RowAppender.allocateRowPtr(rows, cols);
    // Slot row + 1 holds the row's length, then its next free position, and so at last its end.
    MemorySegment next = rowPtr.segment().asSlice(Long.BYTES);
    Scatter scatter = new Scatter(rowOf, size, next, threads);
    scatter.count();
    long start = 0;
    for (int row = 0; row < rows; row++) {
      long length = next.getAtIndex(JAVA_LONG, row);
      next.setAtIndex(JAVA_LONG, row, byRows ? start + length : start);
      start += length;
    }
    RawRows raw;
    if (byRows) {
      raw = new RawRows(rows, cols, rowPtr, columnOf, valueOf);
    } else {
      // Both are reserved first, so that running out of memory loses nothing. Pages cost once
      // touched.
      IntPages columns = new IntPages();
      ValuePages values = new ValuePages();
      columns.allocate(size);
      if (valueOf.allocatedPages() > 0) {
        values.allocate(size);
        scatter.move(valueOf, values, false);
        scatter.rewind();
      }
      scatter.move(columnOf, columns, keepsOrder);
      raw = new RawRows(rows, cols, rowPtr, columns, values);
    }
    if (byRows || !keepsOrder) {
      rowOf.close();
    }
    return raw;
  }
}
