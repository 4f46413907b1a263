package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/**
 * A graph cut into domains that do not touch, and the border between them. Each domain is ordered
 * by minimum degree, on any thread. The border comes last, in the order in which it is given.
 */
final class Domains {
  final Graph graph;

  /** The domains' nodes and then the border's. */
  final Permutation layout;

  /** Where each domain starts in the layout, and then where the border does. */
  private final int[] start;

  /** Nodes with more neighbours than this lie in the border, and minimum degree ignores them. */
  final int maxDegree;

  Domains(Graph graph, int[] nodes, int[] start) {
    this.graph = graph;
    this.start = start;
    layout = Permutation.ofOldIndices(nodes);
    maxDegree = maxDegree(graph);
  }

  /** Makes the inner nodes one domain, and the outer ones the border. */
  static Domains whole(Graph graph, int[] inner, int[] outer) {
    return new Domains(graph, Ints.joined(inner, outer), new int[] {0, inner.length});
  }

  /** A denser node would be visited at nearly every step, and comes last in any case. */
  static int maxDegree(Graph graph) {
    return (int) Math.max(16, 10 * Math.sqrt(graph.size()));
  }

  int borderStart() {
    return start[start.length - 1];
  }

  Elimination eliminate(int threads) {
    int count = start.length - 1;
    int border = graph.size() - borderStart();
    Elimination steps = new Elimination(layout.oldIndices().clone(), graph.weights);
    Ints[] cliques = new Ints[count];
    Scratch<int[]> haloIndex = new Scratch<>(threads, () -> Ints.filled(border, NONE));
    Thread caller = Thread.currentThread();
    Workers.run(
        (d, member) -> {
          HaloGraph domain = new HaloGraph(this, start[d], start[d + 1], haloIndex.of(member));
          cliques[d] = new MinimumDegree(domain, steps, start[d]).eliminateAll(caller);
        },
        0,
        count,
        threads);
    if (hasDenseNodes()) {
      return ColumnCounts.of(graph, Permutation.ofOldIndices(steps.nodes));
    }
    countBorder(steps, cliques);
    return steps;
  }

  private boolean hasDenseNodes() {
    for (int place = borderStart(); place < graph.size(); place++) {
      if (graph.degree(layout.oldOf(place)) > maxDegree) {
        return true;
      }
    }
    return false;
  }

  /** Minimum degree has counted the domains, so only the border's small graph is left. */
  private void countBorder(Elimination steps, Ints[] cliques) {
    int first = borderStart();
    int size = graph.size() - first;
    Ints from = new Ints(size);
    Ints to = new Ints(size);
    for (Ints list : cliques) {
      addCliques(list, steps, from, to);
    }
    int[] weights = new int[size];
    for (int i = 0; i < size; i++) {
      weights[i] = graph.weights[layout.oldOf(first + i)];
      addLaterNeighbours(i, from, to);
    }
    Groups edges = new Groups(from.toArray(), size);
    int[] ends = new int[to.size];
    Arrays.setAll(ends, k -> to.items[edges.members[k]]);
    Graph border = Graph.symmetrised(edges.start, ends);
    Elimination counted =
        ColumnCounts.of(
            new Graph(border.start, border.neighbours, weights), Permutation.identity(size));
    for (int i = 0; i < size; i++) {
      steps.parent[first + i] = counted.parent[i] == NONE ? NONE : first + counted.parent[i];
      steps.below[first + i] = counted.below[i];
    }
  }

  /** A clique fills the factor as do the edges from its first node to the others. */
  private void addCliques(Ints list, Elimination steps, Ints from, Ints to) {
    for (int k = 0; k < list.size; ) {
      int step = list.items[k++];
      int end = k + 1 + list.items[k++];
      int least = Integer.MAX_VALUE;
      for (int m = k; m < end; m++) {
        least = Math.min(least, list.items[m]);
      }
      steps.parent[step] = borderStart() + least;
      for (; k < end; k++) {
        from.add(least);
        to.add(list.items[k]);
      }
    }
  }

  private void addLaterNeighbours(int index, Ints from, Ints to) {
    int node = layout.oldOf(borderStart() + index);
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      int other = layout.newOf(graph.neighbours[k]) - borderStart();
      if (other > index) {
        from.add(index);
        to.add(other);
      }
    }
  }
}
