package org.sparsetune.internal.order;

import java.util.Arrays;

/** A growing list of ints, and the arrays of ints with which orderings start. */
final class Ints {
  /** Stands for a missing node or position. */
  static final int NONE = -1;

  int[] items;
  int size;

  Ints(int expectedSize) {
    items = new int[expectedSize];
  }

  static int[] filled(int length, int value) {
    int[] array = new int[length];
    Arrays.fill(array, value);
    return array;
  }

  static int[] ascending(int length) {
    int[] array = new int[length];
    for (int i = 0; i < length; i++) {
      array[i] = i;
    }
    return array;
  }

  static int[] joined(int[] first, int[] second) {
    int[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** Replaces each count by the sum of it and all before it. */
  static void accumulate(int[] counts) {
    for (int i = 1; i < counts.length; i++) {
      counts[i] += counts[i - 1];
    }
  }

  void add(int item) {
    reserve(1)[size++] = item;
  }

  void addAll(int[] more) {
    System.arraycopy(more, 0, reserve(more.length), size, more.length);
    size += more.length;
  }

  /** Returns {@link #items}, with room for so many more. */
  int[] reserve(int more) {
    if (more > items.length - size) {
      items = Arrays.copyOf(items, (int) Math.min(2L * size + more, Integer.MAX_VALUE - 8));
    }
    return items;
  }

  int[] toArray() {
    return Arrays.copyOf(items, size);
  }
}
