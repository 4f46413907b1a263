package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * One thread's scratch for a row whose entries come in any order: the sparse accumulator of
 * Gilbert, Moler and Schreiber.
 */
final class Accumulator {
  private static final int SLOTS_PER_ENTRY = 2;
  private static final int HEAP_BYTES_PER_SLOT = 64;
  private static final int ALWAYS_GRANTED_SLOTS = 1 << 12;

  /** The JDK sorts up to 16 ints by insertion and more with SIMD, three times as fast on Zen 3. */
  private static final int MIN_SIMD_SORT = 17;

  private static final int MAX_FOR_INSERTION = 4;

  /** The row's entries, in the order in which their columns first came. */
  int[] columns = {};

  double[] sums = {};
  int size;

  private final int cols;
  private final boolean mayHash;
  private final Slots slots;

  /** For each slot, {@link #base} plus its entry's index. Earlier rows left smaller numbers. */
  private int[] places = {};

  private int base = 1;

  /** The indices of the last sorted row's entries, by ascending column. */
  private int[] order = {};

  private int ordered;
  private int[] sorted = {};

  /**
   * It has a slot for every column only if all threads' slots stay in proportion to the job, and
   * those of more than two threads to the heap.
   *
   * @param entries how many entries the job reads
   */
  Accumulator(int cols, long entries, int threads) {
    this.cols = cols;
    long affordable = Math.max(2L * cols, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SLOT);
    mayHash =
        cols > ALWAYS_GRANTED_SLOTS + Math.min(SLOTS_PER_ENTRY * entries, affordable) / threads;
    slots = new Slots(cols);
  }

  /** Begins a row that will have at most some terms. */
  void begin(long terms) {
    int most = (int) Math.min(terms, cols);
    int needed = mayHash ? slots.reset(most) : cols;
    base += size;
    if (places.length < needed || base > Integer.MAX_VALUE - most) {
      places = new int[needed];
      base = 1;
    }
    if (columns.length <= most) {
      int capacity = MIN_SIMD_SORT + Math.min(most + most / 2, cols);
      columns = new int[capacity];
      sums = new double[capacity];
      sorted = new int[capacity];
      order = Arrays.copyOf(order, capacity);
    }
    size = 0;
  }

  /** Sets a column that the row does not have yet. */
  void put(int column, double value) {
    places[slots.claim(column)] = base + size;
    columns[size] = column;
    sums[size++] = value;
  }

  /** Adds a multiple of a matrix's row. */
  void add(double factor, CsrCells b, int row) {
    long start = b.rowStart(row);
    int count = size;
    int first = base;
    int[] place = places;
    double[] sum = sums;
    for (int k = 0, length = b.rowLength(row); k < length; k++) {
      int column = b.column(start + k);
      double term = factor * b.value(start + k);
      int slot = slots.claim(column);
      int index = place[slot] - first;
      if (index >= 0) {
        sum[index] += term;
      } else {
        place[slot] = first + count;
        columns[count] = column;
        sum[count++] = term;
      }
    }
    size = count;
  }

  /** Adds the row to a panel, by ascending column. */
  void appendTo(RowPanel panel) {
    if (!isInLastOrder()) {
      sort();
    }
    int at = panel.addRow(size);
    for (int i = 0; i < size; i++) {
      panel.columns[at + i] = columns[order[i]];
      panel.values[at + i] = sums[order[i]];
    }
  }

  /** Most rows of a grid, and the rows of one node, come in the same order as the row before. */
  private boolean isInLastOrder() {
    if (ordered != size) {
      return false;
    }
    int i = 1;
    while (i < size && columns[order[i - 1]] < columns[order[i]]) {
      i++;
    }
    return i >= size;
  }

  private void sort() {
    int padded = size <= MAX_FOR_INSERTION ? size : Math.max(size, MIN_SIMD_SORT);
    System.arraycopy(columns, 0, sorted, 0, size);
    Arrays.fill(sorted, size, padded, Integer.MAX_VALUE);
    Arrays.sort(sorted, 0, padded);
    for (int i = 0; i < size; i++) {
      order[i] = places[slots.find(sorted[i])] - base;
    }
    ordered = size;
  }
}
