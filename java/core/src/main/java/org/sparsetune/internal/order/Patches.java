package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

/** Covers a graph with small, compact patches: a node, its neighbours, and a few beyond them. */
final class Patches {
  private static final int FREE = -2;

  private Patches() {}

  /** Only the given nodes get a patch. A seed takes up to {@code maxSize} of its neighbours. */
  static Groups of(Graph graph, int[] nodes, int maxSize, int threads) {
    int[] patchOf = Ints.filled(graph.size(), NONE);
    setFree(nodes, patchOf);
    int count = seed(graph, nodes, patchOf, maxSize);
    int[] seeded = patchOf.clone();
    graph
        .ranges(threads)
        .each(
            node ->
                patchOf[node] =
                    seeded[node] == FREE ? neighbouringPatch(graph, node, seeded) : seeded[node]);
    return new Groups(patchOf, count);
  }

  private static void setFree(int[] nodes, int[] patchOf) {
    for (int i = 0; i != nodes.length; i++) {
      patchOf[nodes[i]] = FREE;
    }
  }

  private static int seed(Graph graph, int[] nodes, int[] patchOf, int maxSize) {
    int count = 0;
    for (int i = 0; i != nodes.length; i++) {
      if (patchOf[nodes[i]] == FREE && isSeed(graph, nodes[i], patchOf, maxSize)) {
        claim(graph, nodes[i], count++, patchOf, maxSize);
      }
    }
    return count;
  }

  private static boolean isSeed(Graph graph, int node, int[] patchOf, int maxSize) {
    int mayBeTaken = Math.max(0, graph.degree(node) - maxSize);
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      if (patchOf[graph.neighbours[k]] >= 0 && mayBeTaken-- == 0) {
        return false;
      }
    }
    return true;
  }

  private static void claim(Graph graph, int seed, int patch, int[] patchOf, int maxSize) {
    patchOf[seed] = patch;
    for (int k = graph.start[seed], size = 1; k < graph.start[seed + 1] && size < maxSize; k++) {
      if (patchOf[graph.neighbours[k]] == FREE) {
        patchOf[graph.neighbours[k]] = patch;
        size++;
      }
    }
  }

  /** A node that is no seed has a neighbour in a patch. */
  private static int neighbouringPatch(Graph graph, int node, int[] patchOf) {
    int k = graph.start[node];
    while (patchOf[graph.neighbours[k]] < 0) {
      k++;
    }
    return patchOf[graph.neighbours[k]];
  }
}
