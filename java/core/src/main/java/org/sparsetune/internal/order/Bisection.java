package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.DissectionTuning.TUNING;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Cuts a graph of patches in two across light edges, by the multilevel method: patches are paired
 * until few are left, a side is grown there, and the cut is improved on each finer level by moving
 * patches across it, after Fiduccia and Mattheyses (1982).
 */
final class Bisection {

  /** No move leaves a side with less than this share of the weight. */
  private static final double MIN_SHARE = 0.38;

  /** Each patch's side, 0 or 1. */
  final byte[] side;

  private final PatchGraph graph;

  /** For each patch, the weight of its edges across the cut, and of all its edges. */
  private final int[] across;

  private final int[] total;
  private final long[] sideWeight = new long[2];
  private long cut;

  private final GainQueue[] queues;
  private final boolean[] hasMoved;
  private final int[] moves;

  private Bisection(PatchGraph graph, GainQueue[] queues) {
    this.graph = graph;
    side = new byte[graph.size()];
    this.queues = queues;
    across = new int[side.length];
    total = graph.edgeTotals;
    hasMoved = new boolean[side.length];
    moves = new int[side.length];
  }

  static Bisection of(PatchGraph graph, SplittableRandom random) {
    GainQueue[] queues = {new GainQueue(graph.size()), new GainQueue(graph.size())};

    return of(graph, (int) (2.0 * graph.totalWeight() / TUNING.coarsestSize()), queues, random);
  }

  private static Bisection of(
      PatchGraph graph, int maxPatchWeight, GainQueue[] queues, SplittableRandom random) {
    if (graph.coarser != null) {
      return of(graph.coarser, maxPatchWeight, queues, random).refinedOn(graph, graph.coarserPatch);
    }
    if (graph.size() > TUNING.coarsestSize()) {
      Groups pairs = graph.pairs(maxPatchWeight, random);
      if (pairs.count() < PatchGraph.MAX_PAIRED_SHARE * graph.size()) {
        return of(graph.contract(pairs, 1), maxPatchWeight, queues, random)
            .refinedOn(graph, pairs.groupOf);
      }
    }
    Bisection best = grown(graph, queues, random);
    for (int seed = 1; seed < TUNING.seeds(); seed++) {
      Bisection other = grown(graph, queues, random);
      best = other.cost() < best.cost() ? other : best;
    }
    return best;
  }

  /** Only the patches along this cut can lie along the finer one. */
  private Bisection refinedOn(PatchGraph finer, int[] patchOf) {
    Bisection refined = new Bisection(finer, queues);
    for (int patch = 0; patch < patchOf.length; patch++) {
      refined.side[patch] = side[patchOf[patch]];
    }
    System.arraycopy(sideWeight, 0, refined.sideWeight, 0, 2);
    for (int patch = 0; patch < patchOf.length; patch++) {
      if (touchesCut(patchOf[patch])) {
        refined.countEdgesAcross(patch);
      }
    }
    return refined.improve();
  }

  /** The sparsity of a cut: a smaller one may make up for less balance. */
  static double cost(long cut, long oneSide, long otherSide) {
    double both = oneSide + otherSide;
    return (cut + 1) * both * both / ((double) oneSide * otherSide);
  }

  double cost() {
    return cost(cut, sideWeight[0], sideWeight[1]);
  }

  boolean touchesCut(int patch) {
    return across[patch] > 0;
  }

  private void countEdgesAcross(int patch) {
    int own = side[patch];
    int crossing = 0;
    for (int k = graph.start[patch]; k < graph.start[patch + 1]; k++) {
      crossing += graph.edgeWeights[k] * (own ^ side[graph.neighbours[k]]);
    }
    across[patch] = crossing;
    cut += (long) own * crossing;
  }

  /** Grows side 1 from a random patch, and from another whenever it runs out of neighbours. */
  private static Bisection grown(PatchGraph graph, GainQueue[] queues, SplittableRandom random) {
    Bisection grown = new Bisection(graph, queues);
    grown.sideWeight[0] = graph.totalWeight();
    int seed = random.nextInt(graph.size());
    while (grown.sideWeight[1] < grown.sideWeight[0]) {
      while (grown.side[seed] == 1) {
        seed = (seed + 1) % graph.size();
      }
      grown.moveAndQueue(queues[0].isEmpty() ? seed : queues[0].pop());
    }
    Arrays.fill(grown.hasMoved, false);
    queues[0].clear();
    return grown.improve();
  }

  private Bisection improve() {
    boolean hasGained = true;
    while (hasGained) {
      hasGained = pass();
    }
    return this;
  }

  /** Moves each patch at most once, uphill too, and then goes back to the best cut that it saw. */
  private boolean pass() {
    int candidates = 0;
    for (int patch = 0; patch < side.length; patch++) {
      if (across[patch] > 0) {
        queues[side[patch]].put(patch, gain(patch));
        candidates++;
      }
    }
    int patience = Math.min(TUNING.patience(), candidates / 2 + 3);
    double first = cost();
    double best = first;
    int kept = 0;
    int count = 0;
    for (int from; count - kept < patience && (from = sideToLeave()) >= 0; ) {
      moves[count] = queues[from].pop();
      moveAndQueue(moves[count++]);
      if (cost() < best) {
        best = cost();
        kept = count;
      }
    }
    while (count-- > 0) {
      hasMoved[moves[count]] = false;
      if (count >= kept) {
        move(moves[count]);
      }
    }
    queues[0].clear();
    queues[1].clear();
    return best < 0.995 * first;
  }

  /** Returns the side whose best patch leaves the cheaper cut, or -1 if neither may move. */
  private int sideToLeave() {
    double first = costOfLeaving(0);
    double second = costOfLeaving(1);
    return second < first ? 1 : first < Double.POSITIVE_INFINITY ? 0 : -1;
  }

  private double costOfLeaving(int from) {
    if (queues[from].isEmpty()) {
      return Double.POSITIVE_INFINITY;
    }
    int patch = queues[from].top();
    long left = sideWeight[from] - graph.weights[patch];
    long joined = sideWeight[1 - from] + graph.weights[patch];
    return left < MIN_SHARE * (left + joined)
        ? Double.POSITIVE_INFINITY
        : cost(cut - gain(patch), left, joined);
  }

  private int gain(int patch) {
    return across[patch] - (total[patch] - across[patch]);
  }

  private void moveAndQueue(int patch) {
    hasMoved[patch] = true;
    move(patch);
    for (int k = graph.start[patch]; k < graph.start[patch + 1]; k++) {
      int other = graph.neighbours[k];
      if (!hasMoved[other]) {
        queues[side[other]].put(other, gain(other));
      }
    }
  }

  private void move(int patch) {
    int from = side[patch];
    cut -= gain(patch);
    across[patch] = total[patch] - across[patch];
    side[patch] = (byte) (1 - from);
    sideWeight[from] -= graph.weights[patch];
    sideWeight[1 - from] += graph.weights[patch];
    for (int k = graph.start[patch]; k < graph.start[patch + 1]; k++) {
      int other = graph.neighbours[k];
      across[other] += graph.edgeWeights[k] * (1 - 2 * (side[other] ^ from));
    }
  }
}
