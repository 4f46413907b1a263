package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import org.jspecify.annotations.Nullable;

/** The steps that eliminate a graph's nodes, each of which may stand for several unknowns. */
final class Elimination {
  /** The node that each step eliminates. */
  final int[] nodes;

  /** The first later step whose node is then a neighbour, or {@link Ints#NONE}. */
  final int[] parent;

  /** The weight of the node's neighbours at that time: the factor's rows below its columns. */
  final int[] below;

  final int[] weights;

  Elimination(int[] nodes, int[] weights) {
    this.nodes = nodes;
    this.weights = weights;
    parent = new int[nodes.length];
    below = new int[nodes.length];
  }

  /** Returns the sum of the squares of the column counts. */
  double flops() {
    double flops = 0;
    for (int step = 0; step < nodes.length; step++) {
      for (int column = weights[nodes[step]]; column > 0; column--) {
        double count = below[step] + column;
        flops += count * count;
      }
    }
    return flops;
  }

  /** Makes the last steps, of one unknown each, one dense block that a postorder leaves last. */
  void joinLast(int count) {
    int first = nodes.length - count;
    for (int step = 0; step < first; step++) {
      parent[step] = Math.min(parent[step], first);
    }
    for (int step = first; step < nodes.length; step++) {
      below[step] = nodes.length - 1 - step;
      parent[step] = below[step] == 0 ? NONE : step + 1;
    }
  }

  /** Returns the tree of the unknowns, which are the nodes' members if there are groups. */
  EliminationTree tree(@Nullable Groups groups, String method) {
    int n = groups == null ? nodes.length : groups.members.length;
    int[] firstColumn = postorder(n);
    int[] unknowns = new int[n];
    int[] parents = new int[n];
    int[] counts = new int[n];
    long entries = 0;
    double flops = 0;
    for (int step = 0; step < nodes.length; step++) {
      int node = nodes[step];
      int column = firstColumn[step];
      for (int left = weights[node]; left > 0; left--, column++) {
        unknowns[column] = groups == null ? node : groups.members[groups.start[node + 1] - left];
        parents[column] = column + 1;
        counts[column] = below[step] + left;
        entries += counts[column];
        flops += (double) counts[column] * counts[column];
      }
      parents[column - 1] = parent[step] == NONE ? NONE : firstColumn[parent[step]];
    }
    return new EliminationTree(
        Permutation.ofOldIndices(unknowns), parents, counts, entries, flops, method);
  }

  /** Returns each step's first column in a postorder that puts the tallest child last. */
  int[] postorder(int columns) {
    int[] subtree = new int[nodes.length];
    int[] tallest = Ints.filled(nodes.length, NONE);
    for (int step = 0; step < nodes.length; step++) {
      subtree[step] += weights[nodes[step]];
      int above = parent[step];
      if (above != NONE) {
        subtree[above] += subtree[step];
        if (tallest[above] == NONE || below[step] >= below[tallest[above]]) {
          tallest[above] = step;
        }
      }
    }
    return placeSubtrees(subtree, tallest, columns);
  }

  private int[] placeSubtrees(int[] subtree, int[] tallest, int columns) {
    int[] firstColumn = new int[nodes.length];
    int[] freeEnd = new int[nodes.length];
    int rootsEnd = columns;
    for (int step = nodes.length - 1; step >= 0; step--) {
      int above = parent[step];
      int end;
      if (above == NONE) {
        end = rootsEnd;
        rootsEnd -= subtree[step];
      } else if (tallest[above] == step) {
        end = firstColumn[above];
      } else {
        end = freeEnd[above];
        freeEnd[above] -= subtree[step];
      }
      firstColumn[step] = end - weights[nodes[step]];
      freeEnd[step] = firstColumn[step] - (tallest[step] == NONE ? 0 : subtree[tallest[step]]);
    }
    return firstColumn;
  }
}
