package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * Sums the terms of one row by their indices, in a hash table that grows with the row and not with
 * the matrix. It lists the indices in the order in which they first came. Each sum starts from +0,
 * and must be taken before the next row begins.
 */
public final class Accumulator {
  private static final int FREE = -1;
  private static final int MIN_SLOTS = 1 << 11;

  /** 2^32 over the golden ratio, which spreads evenly spaced indices evenly. */
  private static final int SPREAD = 0x9E3779B9;

  /** How many indices the row has. */
  public int size;

  private int[] indices = {};
  private double[] sums = {};
  private int shift;

  /** The slots that are in use. */
  private int[] list = {};

  /** Begins a row, with room for some indices. */
  public void begin(long most) {
    size = 0;
    reserve(most);
  }

  /** Makes room for so many further indices. */
  public void reserve(long more) {
    if (indices.length <= 2 * (size + more)) {
      grow(Math.toIntExact(Math.max(MIN_SLOTS, 4 * Long.highestOneBit(size + more))));
    }
  }

  private void grow(int slots) {
    int[] oldIndices = indices;
    double[] oldSums = sums;
    indices = new int[slots];
    Arrays.fill(indices, FREE);
    sums = new double[slots];
    list = Arrays.copyOf(list, slots / 2 + 1);
    shift = Integer.numberOfLeadingZeros(slots) + 1;
    int count = size;
    size = 0;
    for (int i = 0; i < count; i++) {
      int old = list[i];
      add(oldIndices[old], oldSums[old]);
    }
  }

  /** Returns an index's slot, which it claims if the index is new. */
  private int slotOf(int index) {
    int slot = index & (indices.length - 1);
    return indices[slot] == index ? slot : claim(index, slot);
  }

  /** An index first tries the slot of its low bits, so that neighbours share cache lines. */
  private int nextSlot(int slot, int index) {
    return (slot + (((index * SPREAD) >>> shift) | 1)) & (indices.length - 1);
  }

  private int claim(int index, int slot) {
    while (indices[slot] != FREE) {
      slot = nextSlot(slot, index);
      if (indices[slot] == index) {
        return slot;
      }
    }
    indices[slot] = index;
    list[size++] = slot;
    return slot;
  }

  public void add(int index, double term) {
    sums[slotOf(index)] += term;
  }

  /** Adds a multiple of a matrix's row. So many indices are new that it does not branch on that. */
  void addRow(RowCells matrix, int row, double factor) {
    long start = matrix.rowStart(row);
    int length = matrix.rowLength(row);
    reserve(length);
    int[] keys = indices;
    int count = size;
    for (int k = 0; k < length; k++) {
      int index = matrix.column(start + k);
      int slot = index & (keys.length - 1);
      int key = keys[slot];
      while (((key ^ index) & ~(key >> 31)) != 0) {
        slot = nextSlot(slot, index);
        key = keys[slot];
      }
      keys[slot] = index;
      sums[slot] += factor * matrix.value(start + k);
      list[count] = slot;
      count += key >>> 31;
    }
    size = count;
  }

  /** Returns the i-th index, until its sum is taken. */
  public int index(int i) {
    return indices[list[i]];
  }

  /** Returns the sum at the i-th index, and frees its slot. */
  public double take(int i) {
    int slot = list[i];
    double sum = sums[slot];
    indices[slot] = FREE;
    sums[slot] = 0;
    return sum;
  }

  /** Takes all sums as a panel's next row, and begins another. */
  public void moveTo(RowPanel panel) {
    int at = panel.addRow(size);
    for (int i = 0; i < size; i++) {
      panel.columns[at + i] = index(i);
      panel.values[at + i] = take(i);
    }
    size = 0;
  }

  /** Does the same by ascending index. */
  void moveSortedTo(RowPanel panel) {
    for (int i = 0; i < size; i++) {
      list[i] = index(i);
    }
    Arrays.sort(list, 0, size);
    for (int i = 0; i < size; i++) {
      list[i] = slotOf(list[i]);
    }
    moveTo(panel);
  }
}
