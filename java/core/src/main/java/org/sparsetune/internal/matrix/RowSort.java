package org.sparsetune.internal.matrix;

import java.util.Arrays;

/** Sorts one row at a time by column. Equal columns keep their order. */
final class RowSort {
  private long[] keys = {};
  private double[] unsorted = {};

  static boolean isAscending(int[] columns, int from, int to) {
    for (int k = from + 1; k < to; k++) {
      if (columns[k] <= columns[k - 1]) {
        return false;
      }
    }
    return true;
  }

  void sort(int[] columns, double[] values, int from, int count) {
    if (keys.length < count) {
      keys = new long[count];
      unsorted = new double[count];
    }
    for (int k = 0; k < count; k++) {
      keys[k] = (long) columns[from + k] << 32 | k;
      unsorted[k] = values[from + k];
    }
    Arrays.sort(keys, 0, count);
    for (int k = 0; k < count; k++) {
      columns[from + k] = (int) (keys[k] >>> 32);
      values[from + k] = unsorted[origin(k)];
    }
  }

  /** Returns where in the last row its k-th entry was before the sort. */
  int origin(int k) {
    return (int) keys[k];
  }
}
