package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;

/** Sums numbers by key, and forgets them in time that follows from the keys that were used. */
final class SparseSums {
  int[] keys = new int[16];
  double[] sums = new double[16];
  int size;

  /** Each key's place in the arrays. It is stale unless that place holds the key. */
  private final int[] places;

  SparseSums(int keyCount) {
    places = new int[keyCount];
  }

  void add(int key, double value) {
    int place = places[key];
    if (place < size && keys[place] == key) {
      sums[place] += value;
      return;
    }
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      sums = Arrays.copyOf(sums, 2 * size);
    }
    places[key] = size;
    keys[size] = key;
    sums[size++] = value;
  }
}
