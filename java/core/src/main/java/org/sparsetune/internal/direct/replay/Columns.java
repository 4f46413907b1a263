package org.sparsetune.internal.direct.replay;

import java.util.Arrays;

/** Sparse columns, to which entries are appended in any order of their rows. */
final class Columns {
  final int[] start;
  int[] row;
  double[] value;
  int size;

  Columns(int count, int expectedEntries) {
    start = new int[count + 1];
    row = new int[expectedEntries];
    value = new double[expectedEntries];
  }

  void reserve(int more) {
    if (more > row.length - size) {
      row = Arrays.copyOf(row, size + size / 2 + more);
      value = Arrays.copyOf(value, row.length);
    }
  }

  /** There must be room. */
  void add(int toRow, double entry) {
    row[size] = toRow;
    value[size++] = entry;
  }

  void swap(int a, int b) {
    int rowAtA = row[a];
    double valueAtA = value[a];
    row[a] = row[b];
    value[a] = value[b];
    row[b] = rowAtA;
    value[b] = valueAtA;
  }
}
