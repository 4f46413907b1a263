package org.sparsetune.internal.multigrid;

import org.sparsetune.internal.matrix.RowPanel;

/**
 * Sums terms into a dense row, and lists the indices that it touches. An index counts as new while
 * its sum is 0, which takes no branch and no marks. It may so be listed twice, but gives its sum
 * only once. Each listed index must be taken before the next row begins.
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
    double sum = sums[index];
    sums[index] = sum + term;
    list[size] = index;
    size += isNew(sum);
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
