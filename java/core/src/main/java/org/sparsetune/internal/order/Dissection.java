package org.sparsetune.internal.order;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.order.DissectionTuning.TUNING;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.runtime.TaskTree;
import org.sparsetune.internal.runtime.TaskTree.Member;
import org.sparsetune.internal.runtime.Workers;

/**
 * Cuts a graph into domains by nested dissection. Parts, and the trials on one, are cut at the same
 * time, each with random numbers of its own, so that the result does not depend on the threads.
 *
 * <p>The effort follows the arithmetic that is at stake, which is the cube of a separator's weight,
 * over the edges of the part.
 */
final class Dissection {

  private static final double MIN_SHARE_FOR_NODES = 1 / 32.0;

  private static final int MAX_SUBTREES = 256;

  /** Refining leaves about this share of a separator's weight. */
  private static final double REFINED_SHARE = 0.75;

  private static final int GRID_SAMPLES = 16;

  /** A level that is so much worse than a refined cut shows that the graph is no regular grid. */
  private static final double HOPELESS_LEVEL = 1.2;

  /** A separator saves nothing if it has more than this share of the weight, or a side less. */
  private static final double MAX_SEPARATOR_SHARE = 0.3;

  private static final double MIN_SIDE_SHARE = 0.05;

  private final SplittableRandom random;
  private final double parentArithmetic;
  private final boolean isMesh;
  private boolean triesLevels;

  /** Makes the part. It is dropped once that is cut, so that few parts take memory. */
  private @Nullable Supplier<Part> maker;

  /** The separator if there are sides, and otherwise the domain. */
  private int[] nodes = {};

  private List<Dissection> sides = List.of();

  private Dissection(
      Supplier<Part> maker,
      double parentArithmetic,
      boolean isMesh,
      boolean triesLevels,
      SplittableRandom random) {
    this.maker = maker;
    this.parentArithmetic = parentArithmetic;
    this.isMesh = isMesh;
    this.triesLevels = triesLevels;
    this.random = random;
  }

  /** Cuts the inner nodes. The outer ones, in their order, follow the separators in the border. */
  static Domains of(Graph graph, int[] inner, int[] outer, boolean isMesh, int most) {
    int threads = Workers.withinHeap(most, (inner.length + 1L) * Integer.BYTES);
    Part whole = Part.of(graph, inner, threads);
    Dissection root =
        new Dissection(
            () -> whole,
            Double.MAX_VALUE,
            isMesh,
            isMesh && isLikeAGrid(graph),
            new SplittableRandom(1));
    root.splitAll(
        Math.clamp(Integer.highestOneBit(inner.length / TUNING.maxDomain()) * 2L, 1, MAX_SUBTREES),
        threads);
    Ints layout = new Ints(graph.size());
    Ints start = new Ints(0);
    Ints border = new Ints(outer.length);
    root.collect(layout, start, border);
    start.add(layout.size);
    layout.addAll(border.toArray());
    layout.addAll(outer);
    return new Domains(graph, layout.items, start.toArray());
  }

  /** Only without triangles can a level have fewer nodes than a straight cut. */
  private static boolean isLikeAGrid(Graph graph) {
    int inTriangles = 0;
    for (long sample = 0; sample < GRID_SAMPLES; sample++) {
      inTriangles += graph.isInTriangle((int) (sample * graph.size() / GRID_SAMPLES)) ? 1 : 0;
    }
    return inTriangles < GRID_SAMPLES / 4;
  }

  /**
   * Gives each part near the top a task, and each subtree below them one. Part p has the sides 2 p
   * and 2 p + 1, and a later task than they have.
   */
  private void splitAll(int subtrees, int threads) {
    @Nullable Dissection[] parts = new Dissection[2 * subtrees];
    parts[1] = this;
    int last = parts.length - 1;
    int[] parent = new int[last];
    for (int p = 1; p <= last; p++) {
      parent[last - p] = p == 1 ? Ints.NONE : last - p / 2;
    }
    new TaskTree(parent)
        .downward(
            (task, member) -> {
              int p = last - task;
              Dissection part = parts[p];
              if (part != null && p >= subtrees) {
                part.splitDown(member);
              } else if (part != null) {
                part.split(member);
                for (int side = 0; side < part.sides.size(); side++) {
                  parts[2 * p + side] = part.sides.get(side);
                }
              }
            },
            threads);
  }

  private void splitDown(Member member) {
    split(member);
    for (Dissection side : sides) {
      side.splitDown(member);
    }
  }

  private void split(Member member) {
    Part whole = requireNonNull(maker).get();
    maker = null;
    nodes = whole.nodes;
    if (whole.size() < TUNING.minDomain() || whole.patches.size() < 2) {
      return;
    }
    Interruption.check(whole.caller);
    double edges = whole.size() * whole.graph.meanDegree();
    if (whole.size() < TUNING.maxDomain() && parentArithmetic < TUNING.worthACut() * edges) {
      return;
    }
    Separator best = bestSeparator(whole, edges, member);
    long[] weight = best.weight;
    double total = weight[0] + weight[1] + weight[Separator.BETWEEN];
    if (weight[Separator.BETWEEN] <= MAX_SEPARATOR_SHARE * total
        && Math.min(weight[0], weight[1]) >= MIN_SIDE_SHARE * total) {
      nodes = whole.remove(best.nodes.toArray());
      sides = List.of(side(whole, best, 0), side(whole, best, 1));
    }
  }

  /**
   * The first separator tells, before it is refined, how many others are worth a trial beside it.
   */
  private Separator bestSeparator(Part whole, double edges, Member member) {
    Separator first = Separator.betweenPatches(whole, random, member::forEach);
    double arithmetic = Math.pow(REFINED_SHARE, 3) * first.arithmetic();
    boolean usesNodes = !isMesh && whole.size() > MIN_SHARE_FOR_NODES * whole.graph.size();
    double price = (usesNodes ? TUNING.worthATrialOnNodes() : TUNING.worthATrial()) * edges;
    List<Function<Separator.Loop, Separator>> trials = new ArrayList<>(List.of(_ -> first));
    while (trials.size() < TUNING.maxTrials() && arithmetic > trials.size() * price) {
      SplittableRandom own = random.split();
      trials.add(
          loop -> Separator.betweenPatches(usesNodes ? whole.withoutPatches() : whole, own, loop));
    }
    if (triesLevels) {
      trials.add(_ -> Separator.alongLevel(whole));
    }
    Separator[] found = new Separator[trials.size()];
    boolean[] isShared = new boolean[found.length];
    member.forEach(
        found.length,
        (k, number) -> {
          found[k] = trials.get(k).apply(Separator.Loop.on(number));
          isShared[k] = isMesh && found[k].isLarge();
          if (!isShared[k]) {
            found[k].refine(false, Separator.Loop.on(number));
          }
        });
    Separator best = first;
    for (int k = 0; k < found.length; k++) {
      if (isShared[k]) {
        found[k].refine(true, member::forEach);
      }
      best = found[k].cost() < best.cost() ? found[k] : best;
    }
    triesLevels &= found[found.length - 1].cost() < HOPELESS_LEVEL * best.cost();
    return best;
  }

  private Dissection side(Part whole, Separator separator, int side) {
    return new Dissection(
        () -> whole.side(separator.side, side),
        separator.arithmetic(),
        isMesh,
        triesLevels,
        random.split());
  }

  private void collect(Ints layout, Ints start, Ints border) {
    for (Dissection side : sides) {
      side.collect(layout, start, border);
    }
    if (sides.isEmpty()) {
      start.add(layout.size);
      layout.addAll(nodes);
    } else {
      border.addAll(nodes);
    }
  }
}
