package org.sparsetune.internal.direct.symbolic;

/**
 * The children of each node of a forest, ascending, from {@code start[i]} to {@code start[i + 1]}.
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record Children(int[] start, int[] list) {
  static Children of(int[] parent) {
    int[] start = new int[parent.length + 1];
    for (int up : parent) {
      if (up != Supernodes.NONE) {
        start[up]++;
      }
    }
    for (int node = 0; node < parent.length; node++) {
      start[node + 1] += start[node];
    }
    int[] list = new int[start[parent.length]];
    for (int node = parent.length - 1; node >= 0; node--) {
      if (parent[node] != Supernodes.NONE) {
        list[--start[parent[node]]] = node;
      }
    }
    return new Children(start, list);
  }
}
