package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import org.sparsetune.internal.runtime.Interruption;

/**
 * Finds the elimination tree (Liu, 1986) and the column counts (Gilbert, Ng and Peyton, 1994) of
 * any order in nearly linear time.
 *
 * <p>A row of the factor covers the tree's paths from that row's entries in the matrix up to its
 * diagonal. So the row's weight is added at each entry, and taken off where two paths meet and at
 * the diagonal. A column's count is then the sum over its subtree.
 */
final class ColumnCounts {
  private final Graph graph;
  private final Elimination steps;
  private final int[] stepOf;

  /** For each step, an ancestor or itself. Paths are shortened as they are followed. */
  private final int[] ancestor;

  private ColumnCounts(Graph graph, Permutation order) {
    this.graph = graph;
    steps = new Elimination(order.oldIndices(), graph.weights, new int[] {0});
    stepOf = order.newIndices();
    ancestor = new int[graph.size()];
  }

  static Elimination of(Graph graph, Permutation order) {
    ColumnCounts counts = new ColumnCounts(graph, order);
    for (int step = 0; step < graph.size(); step++) {
      Interruption.check(Thread.currentThread());
      counts.adoptSubtrees(step);
    }
    counts.count();
    return counts.steps;
  }

  private void adoptSubtrees(int step) {
    steps.parent[step] = NONE;
    ancestor[step] = step;
    int node = steps.nodes[step];
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      int other = stepOf[graph.neighbours[k]];
      int root = other < step ? Ints.root(ancestor, other) : step;
      if (root != step) {
        steps.parent[root] = step;
        ancestor[root] = step;
      }
    }
  }

  private void count() {
    int n = graph.size();
    int[] size = Ints.filled(n, 1);
    for (int step = 0; step != n; step++) {
      if (steps.parent[step] != NONE) {
        size[steps.parent[step]] += size[step];
      }
    }
    int[] places = Ints.postorder(steps.parent, size, Ints.filled(n, NONE), n);
    int[] postorder = Ints.numbering(places, new int[n]);
    System.arraycopy(Ints.ascending(n), 0, ancestor, 0, n);
    int[] latestEntry = Ints.filled(n, NONE);
    for (int step : postorder) {
      Interruption.check(Thread.currentThread());
      addEntries(step, latestEntry);
      if (latestEntry[step] != NONE) {
        steps.below[step] -= graph.weights[steps.nodes[step]];
      }
      int parent = steps.parent[step];
      if (parent != NONE) {
        ancestor[step] = parent;
        steps.below[parent] += steps.below[step];
      }
    }
  }

  private void addEntries(int step, int[] latestEntry) {
    int node = steps.nodes[step];
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      int other = graph.neighbours[k];
      int row = stepOf[other];
      if (row > step) {
        steps.below[step] += graph.weights[other];
        if (latestEntry[row] != NONE) {
          steps.below[Ints.root(ancestor, latestEntry[row])] -= graph.weights[other];
        }
        latestEntry[row] = step;
      }
    }
  }
}
