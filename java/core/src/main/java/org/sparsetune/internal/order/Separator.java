package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.DissectionTuning.TUNING;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.sparsetune.internal.runtime.Job;

/**
 * Nodes that cut a part of a graph into two sides that do not touch. Nodes are named by their index
 * in the part.
 */
final class Separator {
  /** The side of the separator's own nodes. The others are on side 0 or 1. */
  static final byte BETWEEN = 2;

  private static final int MAX_PIECES = 32;
  private static final int NODES_PER_TASK = 8192;

  /** Runs independent jobs, on one thread or with whatever threads are idle. */
  interface Loop {
    void forEach(int count, Job job);

    static Loop on(int member) {
      return (count, job) -> {
        for (int k = 0; k < count; k++) {
          job.run(k, member);
        }
      };
    }
  }

  final byte[] side;

  /** The weight on each side, and between them. */
  final long[] weight = new long[3];

  final Part part;
  final Ints nodes = new Ints(0);

  private Separator(Part part) {
    this.part = part;
    side = new byte[part.size()];
  }

  /** Bisects the patches, and takes the heavier side's nodes along the cut. */
  static Separator betweenPatches(Part part, SplittableRandom random, Loop loop) {
    Separator separator = new Separator(part);
    Bisection bisection = Bisection.of(part.patches, random);
    for (int patch = 0; patch < bisection.side.length; patch++) {
      separator.weight[bisection.side[patch]] += part.patches.weights[patch];
    }
    int heavier = separator.weight[0] > separator.weight[1] ? 0 : 1;
    Ints[] alongCut = new Ints[Math.ceilDiv(part.size(), NODES_PER_TASK)];
    loop.forEach(
        alongCut.length, (k, _) -> alongCut[k] = separator.takeSides(bisection, heavier, k));
    separator.closeGaps(alongCut, false, loop);
    return separator;
  }

  /**
   * Takes the best level of a breadth-first search from a far node. On a regular grid that is a
   * diagonal plane, which cuts more edges than a straight one but has fewer nodes.
   */
  static Separator alongLevel(Part part) {
    LevelSearch first = part.searchFrom(0);
    LevelSearch search = part.searchFrom(first.node(first.reached() - 1));
    long[] weights = new long[search.level() + 1];
    long total = 0;
    for (int i = 0; i < part.size(); i++) {
      total += part.weights[i];
      weights[search.levelOf(i)] += part.weights[i];
    }
    int best = 1;
    double least = Double.POSITIVE_INFINITY;
    long before = 0;
    for (int l = 1; l < weights.length; before += weights[l++]) {
      long after = total - before - weights[l];
      double cost = Bisection.cost(weights[l], before, after);
      if (cost < least && Math.min(before, after) > Band.MIN_SHARE * (before + after)) {
        least = cost;
        best = l;
      }
    }
    Separator separator = new Separator(part);
    for (int i = 0; i < part.size(); i++) {
      int level = search.levelOf(i);
      separator.place(i, level == best ? BETWEEN : level == 0 || level > best ? 1 : 0);
    }
    return separator;
  }

  double cost() {
    return Bisection.cost(weight[BETWEEN], weight[0], weight[1]);
  }

  /** Returns about the arithmetic of the separator's front, in multiplications. */
  double arithmetic() {
    return (double) weight[BETWEEN] * weight[BETWEEN] * weight[BETWEEN];
  }

  /** Returns whether threads could share its refinement, if the graph is a mesh. */
  boolean isLarge() {
    return nodes.size > 3 * TUNING.pieceSize() / 2;
  }

  /**
   * Moves to the lightest separator nearby, again and again. A flow's time grows faster than its
   * band's depth, so only the first band, which must hold the patches' rough cut, is a deep one.
   *
   * <p>If it is cut into pieces, each finds its own flow. Each round cuts half as many, and so
   * smooths the seams of the last.
   */
  void refine(boolean inPieces, Loop loop) {
    int effort = 1;
    for (double ratio = TUNING.moreEffort(); ratio <= 100 * TUNING.moreEffort(); ratio *= 10) {
      effort += arithmetic() > ratio * nodes.size * part.graph.meanDegree() ? 1 : 0;
    }
    int count = inPieces ? Math.min(MAX_PIECES, Math.ceilDiv(nodes.size, TUNING.pieceSize())) : 1;
    for (int round = 0; round < 2 * effort + (inPieces ? 1 : 0); round++) {
      int depth = round == 0 && effort > 1 ? 2 : 1;
      int[][] pieces = pieces(Math.ceilDiv(count, 1 << round), round);
      double before = cost();
      Ints[] moves = new Ints[pieces.length];
      loop.forEach(
          pieces.length,
          (k, member) ->
              moves[k] = findMoves(new Band(this, pieces[k], depth, part.zeros.of(member))));
      for (Ints own : moves) {
        apply(own);
      }
      if (pieces.length > 1) {
        closeGaps(moves, true, loop);
      }
      dropMoved();
      if (!(cost() < (1 - TUNING.minSaving()) * before)) {
        break;
      }
    }
  }

  /** Makes some moves, and leaves only their nodes in the list. */
  private void apply(Ints moves) {
    moves.size /= 2;
    for (int k = 0; k != moves.size; k++) {
      move(moves.items[2 * k], moves.items[2 * k + 1]);
      moves.items[k] = moves.items[2 * k];
    }
  }

  private int[][] pieces(int count, int round) {
    int[] own = nodes.toArray();
    if (count == 1) {
      return new int[][] {own};
    }
    int[] patch = Ints.gathered(part.patchOf, own);
    int[] load = Ints.sums(Ints.filled(own.length, 1), patch, part.patches.size());
    int firstSeed = new SplittableRandom(round).nextInt(own.length);
    int[] pieceOf = part.patches.pieces(load, Math.ceilDiv(own.length, count), patch, firstSeed);
    Groups groups = new Groups(Ints.gathered(pieceOf, patch), count);
    int[] sorted = Ints.gathered(own, groups.members);
    int[][] pieces = new int[count][];
    Arrays.setAll(pieces, k -> Arrays.copyOfRange(sorted, groups.start[k], groups.start[k + 1]));
    return pieces;
  }

  /** Lists each node that a better cut through a band moves, and its new side. */
  private Ints findMoves(Band band) {
    Ints moves = new Ints(band.size());
    VertexCut cut = new VertexCut(band);
    if (!cut.find(part.caller)) {
      return moves;
    }
    long[] moved = weight.clone();
    for (int b = 0; b != band.size(); b++) {
      int index = band.members.items[b];
      if (cut.side(b) != side[index]) {
        moved[side[index]] -= band.weights[b];
        moved[cut.side(b)] += band.weights[b];
        moves.add(index);
        moves.add(cut.side(b));
      }
    }
    return Bisection.cost(moved[BETWEEN], moved[0], moved[1]) < cost() ? moves : new Ints(0);
  }

  /**
   * Moves each of some nodes between the sides if it touches the other side.
   *
   * @param mayBeClosed whether they lie on both sides, so that one's move can close another's gap
   */
  private void closeGaps(Ints[] suspects, boolean mayBeClosed, Loop loop) {
    loop.forEach(suspects.length, (k, _) -> keepGaps(suspects[k]));
    for (Ints gaps : suspects) {
      for (int k = 0; k != gaps.size; k++) {
        int index = gaps.items[k];
        if (!mayBeClosed || isAtGap(index)) {
          move(index, BETWEEN);
        }
      }
    }
  }

  private void keepGaps(Ints suspects) {
    int kept = 0;
    for (int k = 0; k != suspects.size; k++) {
      int index = suspects.items[k];
      suspects.items[kept] = index;
      kept += isAtGap(index) ? 1 : 0;
    }
    suspects.size = kept;
  }

  private boolean isAtGap(int index) {
    return side[index] != BETWEEN && touches(index, 1 - side[index]);
  }

  /** Leaves each node that is still between the sides in the list, once. */
  private void dropMoved() {
    int[] listed = nodes.toArray();
    Arrays.sort(listed);
    nodes.size = 0;
    for (int k = 0; k != listed.length; k++) {
      if (side[listed[k]] == BETWEEN && (k == 0 || listed[k] != listed[k - 1])) {
        nodes.add(listed[k]);
      }
    }
  }

  private void move(int index, int toSide) {
    weight[side[index]] -= part.weights[index];
    place(index, toSide);
  }

  private void place(int index, int onSide) {
    side[index] = (byte) onSide;
    weight[onSide] += part.weights[index];
    if (onSide == BETWEEN) {
      nodes.add(index);
    }
  }

  /** Gives one task's nodes their patches' sides, and lists those of one side along the cut. */
  private Ints takeSides(Bisection bisection, int listedSide, int task) {
    Ints listed = new Ints(0);
    int end = (int) Math.min(side.length, (task + 1L) * NODES_PER_TASK);
    for (int i = task * NODES_PER_TASK; i != end; i++) {
      side[i] = bisection.side[part.patchOf[i]];
      if (bisection.touchesCut(part.patchOf[i]) && side[i] == listedSide) {
        listed.add(i);
      }
    }
    return listed;
  }

  private boolean touches(int index, int otherSide) {
    Graph graph = part.graph;
    int node = part.nodes[index];
    for (int k = graph.start[node]; k != graph.start[node + 1]; k++) {
      int other = part.indices[graph.neighbours[k]];
      if (other >= 0 && side[other] == otherSide) {
        return true;
      }
    }
    return false;
  }
}
