package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.memory.IntPages;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.memory.ValuePages;

/** Collects entries in any order, off the heap, and sorts them into rows. */
public final class Triplets {
  private final int rows;
  private final int cols;
  private IntPages rowOf = new IntPages();
  private final IntPages columnOf = new IntPages();
  private final ValuePages valueOf = new ValuePages();
  private long size;

  /** Stands in for the triplets after a build, which frees them. */
  private @Nullable CsrStorage built;

  public Triplets(int rows, int cols) {
    RowAppender.checkShape(rows, cols);
    this.rows = rows;
    this.cols = cols;
  }

  public void add(int row, int column, double value) {
    if (row < 0 || row >= rows || column < 0 || column >= cols) {
      throw new IllegalArgumentException(
          "entry (%d, %d) is outside a %d x %d matrix; indices start at 0"
              .formatted(row, column, rows, cols));
    }
    if (built != null) {
      reopen(built);
    }
    rowOf.set(size, row);
    columnOf.set(size, column);
    valueOf.set(size, value);
    size++;
  }

  public CsrStorage build() {
    if (built == null) {
      built = sortIntoRows();
      rowOf = new IntPages();
      columnOf.close();
      valueOf.close();
      size = 0;
    }
    return built;
  }

  /** Adds the earlier entries again in their order. The first of duplicates carries their sum. */
  private void reopen(CsrStorage earlier) {
    built = null;
    BitSet seen = new BitSet();
    for (int entry = 0, count = Math.toIntExact(earlier.order().given()); entry < count; entry++) {
      int k = earlier.order().position(entry);
      int row = CsrStorage.firstRowReaching(k + 1L, 0, rows, earlier::rowStart) - 1;
      add(row, earlier.column(k), seen.get(k) ? 0 : earlier.value(k));
      seen.set(k);
    }
  }

  private CsrStorage sortIntoRows() {
    OffHeap rowPtr = RowAppender.allocateRowPtr(rows, cols);
    // Slot row + 1 holds the row's length, then its next free position, and so at last its end.
    MemorySegment next = rowPtr.segment().asSlice(Long.BYTES);
    for (long k = 0; k < size; k++) {
      increment(next, rowOf.get(k));
    }
    for (long row = 0, start = 0; row < rows; row++) {
      long length = next.getAtIndex(JAVA_LONG, row);
      next.setAtIndex(JAVA_LONG, row, start);
      start += length;
    }
    IntPages columns = new IntPages();
    ValuePages values = new ValuePages();
    RowAppender appender = new RowAppender(rows, cols, rowPtr, columns, values);
    appender.expect(size);
    boolean moved = false;
    for (long k = 0; k < size; k++) {
      long position = increment(next, rowOf.get(k));
      columns.set(position, columnOf.get(k));
      values.set(position, valueOf.get(k));
      rowOf.set(k, (int) position);
      moved |= position != k;
    }
    for (long row = 0, start = 0; row < rows; row++) {
      long end = next.getAtIndex(JAVA_LONG, row);
      appender.appendInPlace(start, Math.toIntExact(end - start));
      start = end;
    }
    CsrStorage storage = appender.finish();
    if (moved) {
      return storage.withOrder(storage.order().afterRowSort(rowOf));
    }
    rowOf.close();
    return storage;
  }

  private static long increment(MemorySegment counters, int at) {
    long before = counters.getAtIndex(JAVA_LONG, at);
    counters.setAtIndex(JAVA_LONG, at, before + 1);
    return before;
  }
}
