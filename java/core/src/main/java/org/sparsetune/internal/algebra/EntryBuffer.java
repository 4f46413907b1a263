package org.sparsetune.internal.algebra;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/** Columns and values off the heap, which grow without losing their content. */
final class EntryBuffer implements AutoCloseable {
  private final OffHeap colIdx = OffHeap.allocate(0);
  private final OffHeap values = OffHeap.allocate(0);
  private long size;

  long size() {
    return size;
  }

  /** Adds a panel's entries, and if need be makes room for as many as are expected in all. */
  void append(RowPanel panel, long expected) {
    long capacity = colIdx.bytes() / Integer.BYTES;
    if (size + panel.entries() > capacity) {
      capacity = Math.max(size + panel.entries(), Math.max(expected, capacity + capacity / 2));
      colIdx.resize(capacity * Integer.BYTES);
      values.resize(capacity * Double.BYTES);
    }
    panel.write(new CsrView(MemorySegment.NULL, colIdx.segment(), values.segment()), size);
    size += panel.entries();
  }

  /** Copies the entries to a position. */
  void copyTo(CsrView target, long position) {
    Bulk.copy(colIdx.segment(), 0, target.colIdx(), position * Integer.BYTES, size * Integer.BYTES);
    Bulk.copy(
        values.segment(),
        0,
        requireNonNull(target.values()),
        position * Double.BYTES,
        size * Double.BYTES);
  }

  /** Frees the memory. It may be called again. */
  @Override
  public void close() {
    colIdx.resize(0);
    values.resize(0);
  }
}
