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
  private static final int BORDER_PER_TASK = 256;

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
    Elimination steps = new Elimination(layout.oldIndices().clone(), graph.weights, start);
    Ints[] edges = new Ints[count + Math.ceilDiv(border, BORDER_PER_TASK)];
    Scratch<int[]> haloIndex = new Scratch<>(threads, () -> Ints.filled(border, NONE));
    Thread caller = Thread.currentThread();
    Workers.run(
        (d, member) -> {
          if (d < count) {
            HaloGraph domain = new HaloGraph(this, start[d], start[d + 1], haloIndex.of(member));
            edges[d] =
                new MinimumDegree(domain, steps, start[d]).eliminateAll(borderStart(), caller);
          } else {
            edges[d] = edgesInBorder((d - count) * BORDER_PER_TASK, border);
          }
        },
        0,
        edges.length,
        count == 1 ? 1 : threads);
    if (hasDenseNodes()) {
      return ColumnCounts.of(graph, Permutation.ofOldIndices(steps.nodes));
    }
    countBorder(steps, edges);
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
  private void countBorder(Elimination steps, Ints[] edges) {
    int first = borderStart();
    int[] weights =
        Ints.gathered(graph.weights, Arrays.copyOfRange(layout.oldIndices(), first, graph.size()));
    Elimination counted =
        ColumnCounts.of(Graph.ofEdges(edges, weights), Permutation.identity(weights.length));
    for (int i = 0; i < weights.length; i++) {
      steps.parent[first + i] = counted.parent[i] == NONE ? NONE : first + counted.parent[i];
      steps.below[first + i] = counted.below[i];
    }
  }

  /** Lists both ends of each edge that leads from one task's nodes to later ones. */
  private Ints edgesInBorder(int from, int border) {
    Ints edges = new Ints(BORDER_PER_TASK);
    for (int index = from; index < Math.min(border, from + BORDER_PER_TASK); index++) {
      addLaterNeighbours(index, edges);
    }
    return edges;
  }

  private void addLaterNeighbours(int index, Ints edges) {
    int node = layout.oldOf(borderStart() + index);
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      int other = layout.newOf(graph.neighbours[k]) - borderStart();
      if (other > index) {
        edges.add(index);
        edges.add(other);
      }
    }
  }
}
