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
    int[] kind = denseNodes(graph);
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

  /** Returns 1 for each node that is too dense to order, and else 0. */
  private static int[] denseNodes(Graph graph) {
    int[] isDense = new int[graph.size()];
    int maxDegree = Domains.maxDegree(graph);
    for (int node = 0; node != isDense.length; node++) {
      isDense[node] = (maxDegree - graph.start[node + 1] + graph.start[node]) >>> 31;
    }
    return isDense;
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
