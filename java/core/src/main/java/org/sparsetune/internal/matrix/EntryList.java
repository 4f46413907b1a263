package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.OffHeap;

/** Columns and values that grow off the heap. The values take no memory while all of them are 1. */
public final class EntryList implements AutoCloseable {
  private static final int FIRST_CAPACITY = 64;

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
