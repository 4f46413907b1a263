package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Cells;

/**
 * Sums terms into a dense row, and lists the indices that it touches. An index counts as new while
 * its sum is 0, which takes no branch and no marks. It may so be listed twice, but gives its sum
 * only once. Each listed index must be taken before the next row begins.
 *
 * <p>The general product's accumulator marks its indices, to keep entries that cancel. With such
 * marks, multigrid's set-up for a mesh of tetrahedra took a tenth longer on Zen 5.
 */
final class DenseRow {
  int[] list = {};
  int size;
  private double[] sums = {};

  void begin(int length, long terms) {
    if (sums.length < length) {
      sums = new double[length + Math.min(length / 4, sums.length)];
    }
    if (list.length < terms) {
      list = new int[Math.toIntExact(terms + terms / 4)];
    }
    size = 0;
  }

  /** Returns 1 for a sum of 0, and otherwise 0. */
  private static int isNew(double sum) {
    return Long.numberOfLeadingZeros(Double.doubleToRawLongBits(sum)) >> 6;
  }

  void add(int index, double term) {
    size = add(sums, list, size, index, term);
  }

  /** Returns the list's new size, which loops keep in a register. */
  private static int add(double[] sums, int[] list, int size, int index, double term) {
    double sum = sums[index];
    sums[index] = sum + term;
    list[size] = index;
    return size + isNew(sum);
  }

  /** Adds a multiple of a matrix's row. */
  void addRow(RowCells a, int row, double factor) {
    int count = size;
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
      count = add(sums, list, count, a.column(k), factor * a.value(k));
    }
    size = count;
  }

  /** Takes all sums of another row, and adds their product with the weights. */
  void addProduct(DenseRow row, Weights weights) {
    int[] aggregate = weights.aggregate;
    float[] weight = weights.weight;
    int count = size;
    for (int i = 0, length = row.size; i < length; i++) {
      int node = row.list[i];
      double sum = row.take(node);
      if (weights.slots == 1) {
        count = add(sums, list, count, aggregate[node], sum * weight[node]);
      } else {
        for (int k = 0; k < Weights.SMOOTHED_SLOTS; k++) {
          int slot = node * Weights.SMOOTHED_SLOTS + k;
          count = add(sums, list, count, aggregate[slot], sum * weight[slot]);
        }
      }
    }
    size = count;
  }

  /** Adds a multiple of a panel's row, each entry at 1 more than its column. */
  void addShifted(RowPanel panel, int i, double factor) {
    int count = size;
    for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
      count = add(sums, list, count, panel.columns[k] + 1, factor * panel.values[k]);
    }
    size = count;
  }

  /** Takes all sums that are not 0, as a panel's next row. */
  void moveTo(RowPanel panel) {
    int at = panel.addRow(size);
    for (int i = 0; i < size; i++) {
      double sum = take(list[i]);
      panel.columns[at] = list[i];
      panel.values[at] = sum;
      at += 1 - isNew(sum);
    }
    panel.start[panel.rows] = at;
  }

  double take(int index) {
    double sum = sums[index];
    sums[index] = 0;
    return sum;
  }
}
