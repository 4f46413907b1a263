package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * Sums the terms of one row by their columns, in a hash table that grows with the row and not with
 * the matrix. Each sum starts from +0. It branches only on a collision, which its size makes rare.
 */
final class Accumulator {
  private static final int MIN_SLOTS = 1 << 11;

  /** 2^32 over the golden ratio, which spreads evenly spaced columns evenly. */
  private static final int SPREAD = 0x9E3779B9;

  /** Each slot's column plus 1, or 0 if it is free. */
  private int[] keys = new int[MIN_SLOTS];

  private double[] sums = new double[MIN_SLOTS];

  /** The slots that are in use, in the order in which their columns first came. */
  private int[] used = new int[MIN_SLOTS / 2];

  private int size;

  /** Makes room for so many further columns. */
  private void reserve(int more) {
    if ((long) size + more < used.length) {
      return;
    }
    RowPanel held = new RowPanel();
    int slots = Math.toIntExact(4 * Long.highestOneBit((long) size + more));
    moveTo(held);
    keys = new int[slots];
    sums = new double[slots];
    used = new int[slots / 2];
    for (int k = 0; k < held.entries(); k++) {
      size = add(size, held.columns[k], held.values[k]);
    }
  }

  /** Returns the slot that a column has, or the free one that it would get. */
  private int find(int column) {
    int slot = (column * SPREAD) >>> (Integer.numberOfLeadingZeros(keys.length) + 1);
    while ((long) keys[slot] * (keys[slot] - column - 1) != 0) {
      slot = (slot + 1) & (keys.length - 1);
    }
    return slot;
  }

  /** Returns the new size, which loops keep in a register. */
  private int add(int count, int column, double term) {
    int slot = find(column);
    int isNew = (keys[slot] - 1) >>> 31;
    keys[slot] = column + 1;
    sums[slot] += term;
    used[count] = slot;
    return count + isNew;
  }

  /** Adds a multiple of a matrix's row. */
  void addRow(RowCells matrix, int row, double factor) {
    reserve(matrix.rowLength(row));
    int count = size;
    for (long k = matrix.rowStart(row), end = matrix.rowEnd(row); k != end; k++) {
      count = add(count, matrix.column(k), factor * matrix.value(k));
    }
    size = count;
  }

  /** Takes all sums as a panel's next row, in the order in which their columns first came. */
  void moveTo(RowPanel panel) {
    int at = panel.addRow(size);
    for (int i = 0; i < size; i++) {
      int slot = used[i];
      panel.columns[at + i] = keys[slot] - 1;
      panel.values[at + i] = sums[slot];
      keys[slot] = 0;
      sums[slot] = 0;
    }
    size = 0;
  }

  /** Does the same by ascending column. */
  void moveSortedTo(RowPanel panel) {
    for (int i = 0; i < size; i++) {
      used[i] = keys[used[i]] - 1;
    }
    Arrays.sort(used, 0, size);
    for (int i = 0; i < size; i++) {
      used[i] = find(used[i]);
    }
    moveTo(panel);
  }
}
