package org.sparsetune.internal.algebra;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/** Consecutive entries, or the room for them, in memory that somebody else owns. */
record Stretch(MemorySegment columns, MemorySegment values) {
  static final int ENTRY_BYTES = Integer.BYTES + Double.BYTES;

  /** Returns as many entries as fit in a block. */
  static Stretch in(OffHeap block) {
    long size = block.bytes() / ENTRY_BYTES;
    return new Stretch(
        block.segment().asSlice(size * Double.BYTES, size * Integer.BYTES),
        block.segment().asSlice(0, size * Double.BYTES));
  }

  static Stretch of(CsrView matrix) {
    return new Stretch(matrix.colIdx(), requireNonNull(matrix.values()));
  }

  long size() {
    return values.byteSize() / Double.BYTES;
  }

  Stretch part(long from, long to) {
    return new Stretch(
        columns.asSlice(from * Integer.BYTES, (to - from) * Integer.BYTES),
        values.asSlice(from * Double.BYTES, (to - from) * Double.BYTES));
  }

  Stretch from(long first) {
    return part(first, size());
  }

  void copyTo(Stretch target, long position) {
    Bulk.copy(columns, 0, target.columns, position * Integer.BYTES, columns.byteSize());
    Bulk.copy(values, 0, target.values, position * Double.BYTES, values.byteSize());
  }
}
