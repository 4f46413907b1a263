package org.sparsetune.internal.algebra;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/** Columns and values off the heap, which grow without losing their content. */
final class EntryBuffer implements AutoCloseable {
  private final OffHeap colIdx = OffHeap.allocate(0);
  private final OffHeap values = OffHeap.allocate(0);
  private CsrCells cells = view();
  private long capacity;

  private CsrCells view() {
    return new CsrCells(new CsrView(MemorySegment.NULL, colIdx.segment(), values.segment()));
  }

  /** Returns cells for at least some entries. Earlier cells may then no longer be used. */
  CsrCells reserve(long entries) {
    if (entries > capacity) {
      capacity = Math.max(entries, 2 * capacity);
      colIdx.resize(capacity * Integer.BYTES);
      values.resize(capacity * Double.BYTES);
      cells = view();
    }
    return cells;
  }

  /** Copies the first entries to a position. */
  void copyTo(CsrCells target, long position, long count) {
    Bulk.copy(
        colIdx.segment(),
        0,
        target.colIdx.segment,
        position * Integer.BYTES,
        count * Integer.BYTES);
    Bulk.copy(
        values.segment(), 0, target.values.segment, position * Double.BYTES, count * Double.BYTES);
  }

  @Override
  public void close() {
    OffHeap.closeAll(colIdx, values);
  }
}
