package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Workers;

/** The steps that eliminate a graph's nodes, each of which may stand for several unknowns. */
final class Elimination {
  private static final int MIN_COLUMNS_PER_THREAD = 2000;

  /** The node that each step eliminates. */
  final int[] nodes;

  /** The first later step whose node is then a neighbour, or {@link Ints#NONE}. */
  final int[] parent;

  /** The weight of the node's neighbours at that time: the factor's rows below its columns. */
  final int[] below;

  final int[] weights;

  /** The first step of each domain, and then of the border. */
  private final int[] starts;

  Elimination(int[] nodes, int[] weights, int[] starts) {
    this.starts = starts;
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

  /** Makes the last steps, of one unknown each, one dense block. */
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
  EliminationTree tree(@Nullable Groups groups, String method, int threads) {
    int n = groups == null ? nodes.length : groups.members.length;
    int[] firstColumn = groups == null ? Ints.ascending(n + 1) : firstColumns();
    int[] bounds = Ints.joined(starts, new int[] {nodes.length});
    Permutation order = Permutation.of(new int[n], new int[n]);
    int[] parents = new int[n];
    int[] counts = new int[n];
    long[] entries = new long[starts.length];
    double[] flops = new double[starts.length];
    Workers.run(
        (s, _) -> {
          long sum = 0;
          double squares = 0;
          for (int step = bounds[s], column = firstColumn[step]; step != bounds[s + 1]; step++) {
            int node = nodes[step];
            for (int left = weights[node]; left != 0; left--, column++) {
              int unknown = groups == null ? node : groups.members[groups.start[node + 1] - left];
              order.oldIndices()[column] = unknown;
              order.newIndices()[unknown] = column;
              parents[column] = column + 1;
              counts[column] = below[step] + left;
              sum += counts[column];
              squares += (double) counts[column] * counts[column];
            }
            parents[column - 1] = parent[step] == NONE ? NONE : firstColumn[parent[step]];
          }
          entries[s] = sum;
          flops[s] = squares;
        },
        0,
        starts.length,
        Workers.threadsFor(n, MIN_COLUMNS_PER_THREAD, threads));
    for (int s = 1; s < starts.length; s++) {
      entries[0] += entries[s];
      flops[0] += flops[s];
    }
    int[] stretches = Ints.gathered(firstColumn, bounds);
    return new EliminationTree(order, parents, counts, stretches, entries[0], flops[0], method);
  }

  private int[] firstColumns() {
    int[] first = Ints.joined(new int[1], Ints.gathered(weights, nodes));
    Ints.accumulate(first);
    return first;
  }
}
