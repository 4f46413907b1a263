package org.sparsetune.internal.order;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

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

  /** With more arithmetic in its front for each entry, that cut costs more than it saves. */
  private static final double MAX_ARITHMETIC_TO_HALVE = 150;

  /** With this much for each unit of work, dissection wins on all but small graphs. */
  private static final double MIN_ARITHMETIC_TO_DISSECT = 250;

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
    boolean[] isLast = new boolean[graph.size()];
    int[] lastNodes = merged.groups == null ? last : Ints.gathered(merged.groups.groupOf, last);
    for (int node : lastNodes) {
      isLast[node] = true;
    }
    Ints dense = new Ints(0);
    inner = sparseNodes(isLast, dense);
    outer = Ints.joined(dense.toArray(), lastNodes);
    isMesh = isLikeAMesh();
  }

  /** Returns the nodes to order, and lists those that are too dense for that. */
  private int[] sparseNodes(boolean[] isLast, Ints dense) {
    int[] sparse = new int[graph.size()];
    int count = 0;
    int maxDegree = Domains.maxDegree(graph);
    for (int node = 0; node != sparse.length; node++) {
      if (!isLast[node] && graph.degree(node) > maxDegree) {
        dense.add(node);
      } else if (!isLast[node]) {
        sparse[count++] = node;
      }
    }
    return count == sparse.length ? sparse : Arrays.copyOf(sparse, count);
  }

  /**
   * Chooses an order by its predicted cost.
   *
   * @param last distinct unknowns that come last, in this order, and are counted as a dense block
   */
  public static EliminationTree choose(Graph graph, int[] last, int threads) {
    FillOrder order = new FillOrder(graph, last, threads);
    double work = order.graph.entries() + (double) NODE_WORK * order.graph.size();
    Domains domains =
        order.isMesh && work > MIN_WORK_TO_DISSECT ? null : order.withoutDissection(work);
    boolean dissects = domains == null;
    Elimination best = domains == null ? order.dissected(threads) : domains.eliminate(threads);
    double handicap = order.isMesh ? 1 : IRREGULAR_HANDICAP;
    if (!dissects && best.flops() > handicap * FLOPS_PER_WORK * work) {
      Elimination other = order.dissected(threads);
      dissects = other.flops() < best.flops();
      best = dissects ? other : best;
    }
    best.joinLast(last.length);
    return best.tree(order.merged.groups, dissects ? DISSECTION : MINIMUM_DEGREE, threads);
  }

  /** Orders by minimum degree alone, which suits factors that hardly fill. */
  public static EliminationTree minimumDegree(Graph graph) {
    FillOrder order = new FillOrder(graph, new int[0], 1);
    return Domains.whole(order.graph, order.inner, order.outer)
        .eliminate(1)
        .tree(order.merged.groups, MINIMUM_DEGREE, 1);
  }

  /** Returns the tree of a caller's order. */
  public static EliminationTree given(Graph graph, Permutation order) {
    return ColumnCounts.of(graph, order).tree(null, "the given order", 1);
  }

  private Elimination dissected(int threads) {
    return Dissection.of(graph, inner, outer, isMesh, threads).eliminate(threads);
  }

  /** Returns one domain or two, or null if the cut between two shows that dissection will pay. */
  private @Nullable Domains withoutDissection(double work) {
    if (isMesh && graph.entries() > MIN_ENTRIES_TO_HALVE) {
      Halves halves = new Halves(graph, inner);
      if (halves.arithmetic <= MAX_ARITHMETIC_TO_HALVE * graph.entries()) {
        return halves.domains(outer);
      }
      if (work > MIN_WORK_TO_DISSECT / 3 && halves.arithmetic > MIN_ARITHMETIC_TO_DISSECT * work) {
        return null;
      }
    }
    return Domains.whole(graph, inner, outer);
  }

  /** A mesh has neither hubs nor many nodes that only lie along a chain. */
  private boolean isLikeAMesh() {
    int highest = 0;
    int thin = 0;
    for (int node : inner) {
      highest = Math.max(highest, graph.degree(node));
      thin += graph.degree(node) <= 3 && graph.otherNeighbours(node) <= 2 ? 1 : 0;
    }
    return highest < 8 * graph.meanDegree() && thin < inner.length / 8;
  }
}
