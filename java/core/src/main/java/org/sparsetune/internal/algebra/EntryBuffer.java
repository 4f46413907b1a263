package org.sparsetune.internal.algebra;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/** Columns and values off the heap, which grow without losing their content. */
final class EntryBuffer implements AutoCloseable {
  private static final double HEADROOM = 1.1;
  private static final double MAX_GROWTH = 64;

  private final OffHeap colIdx = OffHeap.allocate(0);
  private final OffHeap values = OffHeap.allocate(0);
  private long size;

  long size() {
    return size;
  }

  /**
   * Adds a panel's entries, and tells a builder the lengths of its rows.
   *
   * @param share how much of the buffer's rows are then done, from which it guesses its final size
   */
  void append(RowPanel panel, double share, TwoPassBuilder builder) {
    for (int i = 0; i < panel.rows; i++) {
      builder.setLength(panel.first + i, panel.start[i + 1] - panel.start[i]);
    }
    long expected = (long) ((size + panel.entries()) * Math.min(HEADROOM / share, MAX_GROWTH));
    long capacity = colIdx.bytes() / Integer.BYTES;
    if (size + panel.entries() > capacity) {
      capacity = Math.max(size + panel.entries(), Math.max(expected, capacity + capacity / 2));
      colIdx.resize(capacity * Integer.BYTES);
      values.resize(capacity * Double.BYTES);
    }
    panel.write(new CsrView(MemorySegment.NULL, colIdx.segment(), values.segment()), size);
    size += panel.entries();
  }

  /** Copies the entries to a position, and frees their memory. */
  void moveTo(CsrView target, long position) {
    Bulk.copy(colIdx.segment(), 0, target.colIdx(), position * Integer.BYTES, size * Integer.BYTES);
    Bulk.copy(
        values.segment(),
        0,
        requireNonNull(target.values()),
        position * Double.BYTES,
        size * Double.BYTES);
    close();
  }

  /** Frees the memory. It may be called again. */
  @Override
  public void close() {
    colIdx.resize(0);
    values.resize(0);
  }
}
