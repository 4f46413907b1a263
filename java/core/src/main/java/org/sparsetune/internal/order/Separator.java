package org.sparsetune.internal.order;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.sparsetune.internal.runtime.Job;

/**
 * Nodes that cut a part of a graph into two sides that do not touch. Nodes are named by their index
 * in the part.
 */
final class Separator {
  /** The side of the separator's own nodes. The others are on side 0 or 1. */
  static final byte BETWEEN = 2;

  /**
   * Each of these ratios of a front's arithmetic to the edges of its nodes earns two more rounds.
   */
  private static final double[] MORE_EFFORT = {7e3, 7e4, 7e5};

  /** A round that saves less than this share is the last. */
  private static final double MIN_SAVING = 0.01;

  /** With pieces of so many nodes, the factors take under 1% more arithmetic than with none. */
  private static final int PIECE_SIZE = 300;

  private static final int MAX_PIECES = 32;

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
  static Separator betweenPatches(Part part, SplittableRandom random) {
    Separator separator = new Separator(part);
    Bisection bisection = Bisection.of(part.patches, random);
    for (int patch = 0; patch < bisection.side.length; patch++) {
      separator.weight[bisection.side[patch]] += part.patches.weights[patch];
    }
    separator.takeSides(bisection.side);
    separator.takeBoundary(bisection);
    return separator;
  }

  /**
   * Takes the best level of a breadth-first search from a far node. On a regular grid that is a
   * diagonal plane, which cuts more edges than a straight one but has fewer nodes.
   */
  static Separator alongLevel(Part part) {
    int[] level = new int[part.size()];
    int levels = level[part.searchLevels(part.searchLevels(0, level), level)] + 1;
    long[] weights = new long[levels];
    long total = 0;
    for (int i = 0; i < level.length; i++) {
      total += part.weights[i];
      if (level[i] >= 0) {
        weights[level[i]] += part.weights[i];
      }
    }
    int best = 0;
    double least = Double.POSITIVE_INFINITY;
    long before = 0;
    for (int l = 0; l < levels; before += weights[l++]) {
      long after = total - before - weights[l];
      double cost = Bisection.cost(weights[l], before, after);
      if (cost < least && Math.min(before, after) > Band.MIN_SHARE * (before + after)) {
        least = cost;
        best = l;
      }
    }
    Separator separator = new Separator(part);
    for (int i = 0; i < level.length; i++) {
      separator.place(i, level[i] == best ? BETWEEN : level[i] < 0 || level[i] > best ? 1 : 0);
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
    return nodes.size > 3 * PIECE_SIZE / 2;
  }

  /**
   * Moves to the lightest separator nearby, again and again. A flow's time grows faster than its
   * band's depth, so only the first band, which must hold the patches' rough cut, is a deep one.
   *
   * <p>If it is cut into pieces, each finds its own flow. Each round cuts half as many, and so
   * smooths the seams of the last.
   */
  void refine(boolean inPieces, BiConsumer<Integer, Job> loop) {
    int effort = 1;
    for (double ratio : MORE_EFFORT) {
      effort += arithmetic() > ratio * nodes.size * part.graph.meanDegree() ? 1 : 0;
    }
    int count = inPieces ? Math.min(MAX_PIECES, Math.ceilDiv(nodes.size, PIECE_SIZE)) : 1;
    for (int round = 0; round < 2 * effort + (inPieces ? 1 : 0); round++) {
      int depth = round == 0 && effort > 1 ? 2 : 1;
      int[][] pieces = pieces(Math.ceilDiv(count, 1 << round), round);
      double before = cost();
      Ints[] moves = new Ints[pieces.length];
      loop.accept(
          pieces.length,
          (k, member) ->
              moves[k] = findMoves(new Band(this, pieces[k], depth, part.zeros.of(member))));
      for (Ints own : moves) {
        for (int k = 0; k != own.size; k += 2) {
          move(own.items[k], own.items[k + 1]);
        }
      }
      if (pieces.length > 1) {
        loop.accept(pieces.length, (k, _) -> moves[k] = findGaps(moves[k]));
        closeGaps(moves);
      }
      dropMoved();
      if (!(cost() < (1 - MIN_SAVING) * before)) {
        break;
      }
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

  /** Lists the moved nodes that touch the other side, since another piece moved a neighbour. */
  private Ints findGaps(Ints moves) {
    Ints gaps = new Ints(0);
    for (int k = 0; k != moves.size; k += 2) {
      if (isAtGap(moves.items[k])) {
        gaps.add(moves.items[k]);
      }
    }
    return gaps;
  }

  private boolean isAtGap(int index) {
    return side[index] != BETWEEN && touches(index, 1 - side[index]);
  }

  private void closeGaps(Ints[] gaps) {
    for (Ints own : gaps) {
      for (int k = 0; k != own.size; k++) {
        if (isAtGap(own.items[k])) {
          move(own.items[k], BETWEEN);
        }
      }
    }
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

  private void takeSides(byte[] sideOfPatch) {
    for (int i = 0; i != side.length; i++) {
      side[i] = sideOfPatch[part.patchOf[i]];
    }
  }

  private void takeBoundary(Bisection bisection) {
    int heavier = weight[0] > weight[1] ? 0 : 1;
    for (int i = 0; i != side.length; i++) {
      if (bisection.touchesCut(part.patchOf[i]) && side[i] == heavier && touches(i, 1 - heavier)) {
        move(i, BETWEEN);
      }
    }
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
