package org.sparsetune.internal.order;

import org.jspecify.annotations.Nullable;

/**
 * Finds an order in which a factorisation fills little. It is the same on any number of threads.
 */
public final class FillOrder {
  private FillOrder() {}

  public static EliminationTree choose(Graph graph, int threads) {
    return choose(graph, null, new int[0], threads);
  }

  /**
   * Chooses an order by its predicted cost.
   *
   * @param partner for each unknown the other one of its 2x2 pivot, or -1; a pair stays adjacent,
   *     and is counted as if both had the neighbours of either
   * @param last distinct unknowns that come last, in this order, and are counted as a dense block
   */
  public static EliminationTree choose(
      Graph graph, int @Nullable [] partner, int[] last, int threads) {
    Supervariables merged = new Supervariables(graph, partner, last);
    Elimination steps = oneDomain(merged, last).eliminate(threads);
    steps.joinLast(last.length);
    return steps.tree(merged.groups, "minimum degree");
  }

  /** Orders by minimum degree alone, which suits factors that hardly fill. */
  public static EliminationTree minimumDegree(Graph graph) {
    int[] none = {};
    Supervariables merged = new Supervariables(graph, null, none);
    return oneDomain(merged, none).eliminate(1).tree(merged.groups, "minimum degree");
  }

  /** Returns the tree of a caller's order, whose last unknowns are counted as a dense block. */
  public static EliminationTree given(Graph graph, Permutation order, int lastCount) {
    Elimination steps = ColumnCounts.of(graph, order);
    steps.joinLast(lastCount);
    return steps.tree(null, "the given order");
  }

  /** The border holds the dense nodes, and then those that must come last. */
  private static Domains oneDomain(Supervariables merged, int[] last) {
    Graph graph = merged.graph;
    int[] kind = new int[graph.size()];
    int maxDegree = Domains.maxDegree(graph);
    for (int node = 0; node < kind.length; node++) {
      kind[node] = graph.degree(node) > maxDegree ? 1 : 0;
    }
    for (int unknown : last) {
      kind[merged.nodeOf(unknown)] = 2;
    }
    Groups kinds = new Groups(kind, 3);
    for (int i = 0; i < last.length; i++) {
      kinds.members[kinds.start[2] + i] = merged.nodeOf(last[i]);
    }
    return new Domains(graph, kinds.members, new int[] {0, kinds.start[1]});
  }
}
