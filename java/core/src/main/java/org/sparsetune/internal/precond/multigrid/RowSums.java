package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * Sums the terms of one row by their indices, in a hash table that grows with the row and not with
 * the matrix. It lists the indices in the order in which they first came. Each must be taken before
 * the next row begins.
 *
 * <p>The general product's accumulator branches on whether an index is new, which no processor can
 * predict, and sorts each row. This one branches only on a collision, which its size makes rare.
 */
final class RowSums {
  private static final int FREE = -1;
  private static final int MIN_SLOTS = 1 << 11;

  /** 2^32 over the golden ratio, which spreads evenly spaced indices evenly. */
  private static final int SPREAD = 0x9E3779B9;

  /** How many indices the row has. */
  int size;

  private int[] indices = {};
  private double[] sums = {};
  private int shift;

  /** The slots that are in use. */
  private int[] list = {};

  /** Begins a row, with room for some indices. */
  void begin(long most) {
    size = 0;
    reserve(most);
  }

  /** Makes room for so many further indices. */
  void reserve(long more) {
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
    for (int i = 0; i < size; i++) {
      add(i, oldIndices[list[i]], oldSums[list[i]]);
    }
  }

  /** Returns the slot that an index has, or the free one that it would get. */
  private static int find(int[] indices, int shift, int index) {
    int slot = (index * SPREAD) >>> shift;
    while (((indices[slot] ^ index) & ~(indices[slot] >> 31)) != 0) {
      slot = (slot + 1) & (indices.length - 1);
    }
    return slot;
  }

  /** Returns the new size, which loops keep in a register. */
  private int add(int count, int index, double term) {
    int slot = find(indices, shift, index);
    int isNew = indices[slot] >>> 31;
    indices[slot] = index;
    sums[slot] += term;
    list[count] = slot;
    return count + isNew;
  }

  void add(int index, double term) {
    size = add(size, index, term);
  }

  /** Adds a multiple of a panel's row. */
  void addRow(RowPanel panel, int i, double factor) {
    int count = size;
    for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
      count = add(count, panel.columns[k], factor * panel.values[k]);
    }
    size = count;
  }

  /** Takes all sums of another row, and adds their product with the weights. */
  void addProduct(RowSums row, Weights weights) {
    int[] aggregate = weights.aggregate;
    float[] weight = weights.weight;
    int count = size;
    for (int i = 0, length = row.size; i < length; i++) {
      int slot = row.index(i) * weights.slots;
      double sum = row.take(i);
      count = add(count, aggregate[slot], sum * weight[slot]);
      if (weights.slots == Weights.SMOOTHED_SLOTS) {
        count = add(count, aggregate[slot + 1], sum * weight[slot + 1]);
        count = add(count, aggregate[slot + 2], sum * weight[slot + 2]);
        count = add(count, aggregate[slot + 3], sum * weight[slot + 3]);
      }
    }
    size = count;
  }

  /** Returns the i-th index, until its sum is taken. */
  int index(int i) {
    return indices[list[i]];
  }

  /** Returns the sum at the i-th index, and frees its slot. */
  double take(int i) {
    int slot = list[i];
    double sum = sums[slot];
    indices[slot] = FREE;
    sums[slot] = 0;
    return sum;
  }

  /** Takes all sums that are not 0, as a panel's next row. */
  void moveTo(RowPanel panel) {
    int at = panel.addRow(size);
    for (int i = 0; i < size; i++) {
      panel.columns[at] = index(i);
      panel.values[at] = take(i);
      at += panel.values[at] != 0 ? 1 : 0;
    }
    panel.start[panel.rows] = at;
  }

  /**
   * Returns how many other indices came before this one first did. A row that is used in this way
   * keeps those numbers in place of its sums.
   */
  int rank(int index) {
    int slot = find(indices, shift, index);
    if (indices[slot] == FREE) {
      indices[slot] = index;
      sums[slot] = size;
      list[size++] = slot;
    }
    return (int) sums[slot];
  }
}
