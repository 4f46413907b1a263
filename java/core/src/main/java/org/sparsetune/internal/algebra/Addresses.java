package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.runtime.OffHeap;

/** Tells the C kernels where some matrices are, for calls that may be long. */
public final class Addresses {
  private static final int EACH = 3;

  private Addresses() {}

  /** Returns a block with the addresses of one matrix after the other. */
  public static OffHeap of(CompressedRows... matrices) {
    OffHeap block = OffHeap.allocate((long) matrices.length * EACH * Long.BYTES);
    for (int i = 0; i < matrices.length; i++) {
      long offset = (long) i * EACH * Long.BYTES;
      MemorySegment.copy(matrices[i].addresses(), 0, block.segment(), JAVA_LONG, offset, EACH);
    }
    return block;
  }

  static MemorySegment orNull(@Nullable MemorySegment array) {
    return array == null ? MemorySegment.NULL : array;
  }
}
