package org.sparsetune.internal.order;

import java.util.Arrays;

/**
 * A growing list of ints, and the passes over arrays of ints that orderings share. A shared pass is
 * compiled once, where a loop in each caller would be interpreted in each.
 */
public final class Ints {
  /** Stands for a missing node or position. */
  public static final int NONE = -1;

  int[] items;
  int size;

  public Ints(int expectedSize) {
    items = new int[expectedSize];
  }

  public static int[] filled(int length, int value) {
    int[] array = new int[length];
    Arrays.fill(array, value);
    return array;
  }

  public static int[] ascending(int length) {
    int[] array = new int[length];
    for (int i = 0; i < length; i++) {
      array[i] = i;
    }
    return array;
  }

  /** Returns the entries of a table at some indices. */
  public static int[] gathered(int[] table, int[] indices) {
    int[] entries = new int[indices.length];
    for (int i = 0; i != entries.length; i++) {
      entries[i] = table[indices[i]];
    }
    return entries;
  }

  /** Sets the entry of a table at each of some indices to that index's place among them. */
  static int[] numbering(int[] indices, int[] table) {
    for (int i = 0; i != indices.length; i++) {
      table[indices[i]] = i;
    }
    return table;
  }

  /** Returns the sum of the amounts in each group. */
  static int[] sums(int[] amounts, int[] groupOf, int groups) {
    int[] sums = new int[groups];
    for (int i = 0; i != amounts.length; i++) {
      sums[groupOf[i]] += amounts[i];
    }
    return sums;
  }

  static int[] joined(int[] first, int[] second) {
    int[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** Follows links to the node that links to itself, and shortens the way for the next time. */
  public static int root(int[] link, int node) {
    int at = node;
    while (link[at] != at) {
      link[at] = link[link[at]];
      at = link[at];
    }
    return at;
  }

  /** Replaces each count by the sum of it and all before it. */
  public static void accumulate(int[] counts) {
    for (int i = 1; i < counts.length; i++) {
      counts[i] += counts[i - 1];
    }
  }

  /**
   * Returns each node's place in a postorder of a forest in which parents follow their children.
   *
   * @param size how many places each node's subtree takes; a node with none gets no place
   * @param firstChild for each node, a child that must come first, or NONE
   */
  public static int[] postorder(int[] parent, int[] size, int[] firstChild, int places) {
    int[] place = new int[parent.length];
    int[] freeEnd = new int[parent.length];
    for (int node = parent.length - 1, rootsEnd = places; node >= 0; node--) {
      int up = parent[node];
      if (up == NONE) {
        place[node] = rootsEnd - 1;
        rootsEnd -= size[node];
      } else if (node == firstChild[up]) {
        place[node] = place[up] - size[up] + size[node];
      } else {
        place[node] = freeEnd[up] - 1;
        freeEnd[up] -= size[node];
      }
      freeEnd[node] = place[node];
    }
    return place;
  }

  public void add(int item) {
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

  public int[] toArray() {
    return Arrays.copyOf(items, size);
  }
}
