package org.sparsetune.internal.algebra;

import java.util.Arrays;

/**
 * Gives columns their places in a scratch array. A column is its own slot, unless the matrix is so
 * wide that such an array would outgrow the job. Slots then come from a hash table.
 */
final class Slots {
  /** 2^32 over the golden ratio, which spreads evenly spaced columns evenly. */
  private static final int SPREAD = 0x9E3779B9;

  private final int cols;

  /** Each slot's column plus 1, or 0 if the slot is free. */
  private int[] keys = {};

  /** How far a hash is shifted down, or 0 if nothing is hashed. */
  private int shift;

  Slots(int cols) {
    this.cols = cols;
  }

  /** Frees all slots, makes room for some distinct columns, and returns the number of slots. */
  int reset(long columns) {
    long size = Long.highestOneBit(Math.clamp(columns, 1, Integer.MAX_VALUE)) * 4;
    if (size >= cols) {
      shift = 0;
      return cols;
    }
    keys = keys.length < size ? new int[(int) size] : keys;
    Arrays.fill(keys, 0, (int) size, 0);
    shift = Integer.SIZE - Long.numberOfTrailingZeros(size);
    return (int) size;
  }

  /** Returns a column's slot, or a free slot if it has none. */
  int find(int column) {
    return shift == 0 ? column : probe(column);
  }

  /** Returns a column's slot, and gives it one if it has none. */
  int claim(int column) {
    if (shift == 0) {
      return column;
    }
    int slot = probe(column);
    keys[slot] = column + 1;
    return slot;
  }

  private int probe(int column) {
    int slot = (column * SPREAD) >>> shift;
    while (keys[slot] != 0 && keys[slot] != column + 1) {
      slot = (slot + 1) & (-1 >>> shift);
    }
    return slot;
  }
}
