package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/** Columns and values that grow off the heap. The values take no memory while all of them are 1. */
public final class EntryList implements AutoCloseable {
  private static final int FIRST_CAPACITY = 64;

  // Bounds on a guess at the final size from the size so far.
  private static final double HEADROOM = 1.1;
  private static final double MAX_GROWTH = 64;

  final OffHeap colIdx = OffHeap.allocate(0);
  @Nullable OffHeap values;
  long size;
  private long capacity;

  /** Returns the capacity to grow to. Large blocks grow without a copy, so small steps will do. */
  static long grown(long capacity, long needed) {
    long step = capacity < OffHeap.HUGE_PAGE_BYTES ? capacity : capacity / 4;
    return Math.max(needed, capacity + step + FIRST_CAPACITY);
  }

  void setCapacity(long entries) {
    capacity = Math.min(capacity, entries);
    colIdx.resize(entries * Integer.BYTES);
    if (values != null) {
      values.resize(entries * Double.BYTES);
    }
    capacity = entries;
  }

  private void makeRoom(int more) {
    if (size + more > capacity) {
      setCapacity(grown(capacity, size + more));
    }
  }

  /** Returns the values, which from now on are stored. */
  MemorySegment storedValues() {
    if (values == null) {
      values = OffHeap.allocate(capacity * Double.BYTES);
      Ones.fill(values.segment(), 0, size);
    }
    return values.segment();
  }

  void dropValues() {
    OffHeap.closeAll(values);
    values = null;
  }

  void add(int column, double value) {
    makeRoom(1);
    colIdx.segment().setAtIndex(JAVA_INT, size, column);
    if (value != 1 || values != null) {
      storedValues().setAtIndex(JAVA_DOUBLE, size, value);
    }
    size++;
  }

  /** Appends the first {@code count} columns, with the values from {@code start}. */
  void addAll(int[] columns, double[] newValues, int start, int count) {
    makeRoom(count);
    MemorySegment.copy(columns, 0, colIdx.segment(), JAVA_INT, size * Integer.BYTES, count);
    if (values != null || !Ones.areAll(newValues, start, start + count)) {
      MemorySegment.copy(newValues, start, storedValues(), JAVA_DOUBLE, size * Double.BYTES, count);
    }
    size += count;
  }

  public long size() {
    return size;
  }

  /**
   * Adds a panel's entries, and tells a builder the lengths of its rows.
   *
   * @param share how much of the list's rows are then done, from which it guesses its final size
   */
  public void addRows(RowPanel panel, double share, TwoPassBuilder builder) {
    builder.setLengths(panel);

    long needed = size + panel.entries();
    if (needed > capacity) {
      long expected = (long) (needed * Math.min(HEADROOM / share, MAX_GROWTH));
      setCapacity(Math.max(expected, capacity + capacity / 2));
    }
    panel.write(new CsrView(MemorySegment.NULL, colIdx.segment(), storedValues()), size);
    size = needed;
  }

  /** Copies the entries to a position in a matrix under construction, and frees their memory. */
  public void moveTo(CsrView target, long position) {
    Bulk.copy(colIdx.segment(), 0, target.colIdx(), position * Integer.BYTES, size * Integer.BYTES);
    Bulk.copy(
        storedValues(),
        0,
        requireNonNull(target.values()),
        position * Double.BYTES,
        size * Double.BYTES);
    setCapacity(0);
    size = 0;
  }

  /** Returns the matrix of these entries, which shares their memory and takes over the order. */
  Csr toMatrix(int rows, int cols, OffHeap rowPtr, EntryOrder order) {
    setCapacity(size);
    return new Csr(
        new Pattern(rows, cols, rowPtr.share(), colIdx.share()),
        values == null ? null : values.share(),
        order);
  }

  @Override
  public void close() {
    OffHeap.closeAll(colIdx, values);
  }
}
