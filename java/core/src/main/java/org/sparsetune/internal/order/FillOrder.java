package org.sparsetune.internal.order;

import java.util.Arrays;

/**
 * Finds an order in which a factorisation fills little. It is the same on any number of threads.
 *
 * <p>A large mesh is ordered by nested dissection, and any other graph by minimum degree.
 * Dissection is then tried as well if the predicted arithmetic is large beside its cost, and the
 * order with less arithmetic wins.
 */
public final class FillOrder {
  private static final String MINIMUM_DEGREE = "minimum degree";
  private static final String DISSECTION = "nested dissection";

  /** From this much work, dissection on two threads is about as quick as minimum degree. */
  private static final double MIN_WORK_TO_DISSECT = 600_000;

  /** A smaller graph is ordered before a second thread has woken. */
  private static final int MIN_ENTRIES_TO_HALVE = 8000;

  /** A node costs an ordering as much as so many entries. */
  private static final int NODE_WORK = 8;

  /** A second ordering pays from about so many flops for each unit of work, on an AMD Zen 5. */
  private static final double FLOPS_PER_WORK = 3000;

  /** On a graph that is no mesh, dissection takes longer and seldom wins. */
  private static final double IRREGULAR_HANDICAP = 1.5;

  private final Supervariables merged;
  private final Graph graph;

  /**
   * The nodes to order, and those that follow them: the dense ones, and those that must be last.
   */
  private final int[] inner;

  private final int[] outer;
  private final boolean isMesh;

  private FillOrder(Graph unknowns, int[] last, int threads) {
    merged = new Supervariables(unknowns, last, threads);
    graph = merged.graph;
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
    inner = Arrays.copyOf(kinds.members, kinds.start[1]);
    outer = Arrays.copyOfRange(kinds.members, kinds.start[1], kind.length);
    isMesh = isLikeAMesh();
  }

  /**
   * Chooses an order by its predicted cost.
   *
   * @param last distinct unknowns that come last, in this order, and are counted as a dense block
   */
  public static EliminationTree choose(Graph graph, int[] last, int threads) {
    FillOrder order = new FillOrder(graph, last, threads);
    double work = order.graph.entries() + (double) NODE_WORK * order.graph.size();
    boolean dissects = order.isMesh && work > MIN_WORK_TO_DISSECT;
    Elimination best = order.eliminate(dissects, threads);
    double handicap = order.isMesh ? 1 : IRREGULAR_HANDICAP;
    if (!dissects && best.flops() > handicap * FLOPS_PER_WORK * work) {
      Elimination other = order.eliminate(true, threads);
      dissects = other.flops() < best.flops();
      best = dissects ? other : best;
    }
    best.joinLast(last.length);
    return best.tree(order.merged.groups, dissects ? DISSECTION : MINIMUM_DEGREE);
  }

  /** Orders by minimum degree alone, which suits factors that hardly fill. */
  public static EliminationTree minimumDegree(Graph graph) {
    FillOrder order = new FillOrder(graph, new int[0], 1);
    return Domains.whole(order.graph, order.inner, order.outer)
        .eliminate(1)
        .tree(order.merged.groups, MINIMUM_DEGREE);
  }

  /** Returns the tree of a caller's order, whose last unknowns are counted as a dense block. */
  public static EliminationTree given(Graph graph, Permutation order, int lastCount) {
    Elimination steps = ColumnCounts.of(graph, order);
    steps.joinLast(lastCount);
    return steps.tree(null, "the given order");
  }

  private Elimination eliminate(boolean dissects, int threads) {
    if (dissects) {
      return Dissection.of(graph, inner, outer, isMesh, threads).eliminate(threads);
    }
    if (isMesh && graph.entries() > MIN_ENTRIES_TO_HALVE) {
      return Halves.of(graph, inner, outer).eliminate(threads);
    }
    return Domains.whole(graph, inner, outer).eliminate(1);
  }

  /** A mesh has neither hubs nor many nodes that only lie along a chain. */
  private boolean isLikeAMesh() {
    int highest = 0;
    int thin = 0;
    for (int node : inner) {
      highest = Math.max(highest, graph.degree(node));
      thin += graph.degree(node) <= 3 ? 1 : 0;
    }
    return highest < 8 * graph.meanDegree() && thin < inner.length / 8;
  }
}
