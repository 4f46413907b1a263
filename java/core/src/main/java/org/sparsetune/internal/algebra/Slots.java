package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Gives columns their places in scratch arrays. A column is its own slot, unless the matrix is so
 * wide that such arrays would outgrow the job. Slots then come from a hash table.
 */
final class Slots implements AutoCloseable {
  /** 2^32 over the golden ratio, which spreads evenly spaced columns evenly. */
  private static final int SPREAD = 0x9E3779B9;

  private final int cols;
  private final OffHeap block = OffHeap.allocate(0);

  /** Each slot's column plus 1, or 0 if the slot is free. It is null if nothing is hashed. */
  private @Nullable MemorySegment keys;

  private int shift;

  Slots(int cols) {
    this.cols = cols;
  }

  /** Frees all slots, makes room for some distinct columns, and returns the number of slots. */
  int reset(long columns) {
    long size = Long.highestOneBit(Math.clamp(columns, 1, Integer.MAX_VALUE)) * 4;
    if (size >= cols) {
      keys = null;
      return cols;
    }
    block.resize(Math.max(block.bytes(), size * Integer.BYTES));
    keys = block.segment().asSlice(0, size * Integer.BYTES).fill((byte) 0);
    shift = Integer.SIZE - Long.numberOfTrailingZeros(size);
    return (int) size;
  }

  /** Returns a column's slot, or a free slot if it has none. */
  long find(int column) {
    return Integer.toUnsignedLong(keys == null ? column : probe(keys, column));
  }

  /** Returns a column's slot, and gives it one if it has none. */
  long claim(int column) {
    long slot = find(column);
    if (keys != null) {
      keys.setAtIndex(JAVA_INT, slot, column + 1);
    }
    return slot;
  }

  private int probe(MemorySegment table, int column) {
    int slot = (column * SPREAD) >>> shift;
    for (int key; (key = table.getAtIndex(JAVA_INT, slot)) != 0 && key != column + 1; ) {
      slot = (slot + 1) & (-1 >>> shift);
    }
    return slot;
  }

  @Override
  public void close() {
    block.close();
  }
}
