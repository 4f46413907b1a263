package org.sparsetune.internal.order;

import java.util.SplittableRandom;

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

  final byte[] side;

  /** The weight on each side, and between them. */
  final long[] weight = new long[3];

  private final Part part;
  Ints nodes = new Ints(0);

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

  /**
   * Moves to the lightest separator nearby, again and again. A flow's time grows faster than its
   * band's depth, so only the first band, which must hold the patches' rough cut, is a deep one.
   */
  Separator refine() {
    int effort = 1;
    for (double ratio : MORE_EFFORT) {
      effort += arithmetic() > ratio * nodes.size * part.graph.meanDegree() ? 1 : 0;
    }
    for (int round = 0; round < 2 * effort; round++) {
      int depth = round == 0 && effort > 1 ? 2 : 1;
      if (!moveWithin(new Band(part, side, weight, nodes, depth))) {
        break;
      }
    }
    return this;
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
        weight[heavier] -= part.weights[i];
        place(i, BETWEEN);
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

  /** Returns whether the separator has become so much lighter that another round may pay. */
  private boolean moveWithin(Band band) {
    VertexCut cut = new VertexCut(band);
    if (!cut.find(part.caller)) {
      return false;
    }
    long[] moved = weight.clone();
    for (int b = 0; b < band.size(); b++) {
      moved[side[band.members.items[b]]] -= band.weights[b];
      moved[cut.side(b)] += band.weights[b];
    }
    double before = cost();
    if (!(Bisection.cost(moved[BETWEEN], moved[0], moved[1]) < before)) {
      return false;
    }
    nodes = new Ints(nodes.size);
    for (int b = 0; b < band.size(); b++) {
      int index = band.members.items[b];
      weight[side[index]] -= band.weights[b];
      place(index, cut.side(b));
    }
    return cost() < (1 - MIN_SAVING) * before;
  }
}
