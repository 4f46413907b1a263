package org.sparsetune.internal.order;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.runtime.Workers;

/**
 * Cuts a graph into domains by nested dissection. The parts of one level are cut at the same time,
 * each with random numbers of its own, so that the result does not depend on the threads.
 *
 * <p>The effort follows the arithmetic that is at stake, which is the cube of a separator's weight,
 * over the edges of the part. The thresholds were measured on an AMD Zen 5.
 */
final class Dissection {
  /** A larger part is always cut, so that minimum degree works in the cache and on all threads. */
  private static final int MAX_DOMAIN = 2500;

  private static final int MIN_DOMAIN = 200;

  /** The arithmetic for each edge from which a smaller part is cut too. */
  private static final double WORTH_A_CUT = 80;

  /** The same, from which a level of a breadth-first search is tried. */
  private static final double WORTH_A_SEARCH = 300;

  /** The same, for each further bisection of the patches. */
  private static final double WORTH_A_TRIAL = 20_000;

  /** Patches hide the best cuts of a graph with hubs, so its large parts are tried without them. */
  private static final double WORTH_A_TRIAL_ON_NODES = 2000;

  private static final double MIN_SHARE_FOR_NODES = 1 / 32.0;

  private static final int MAX_TRIALS = 4;

  /** A level that is so much worse than a refined cut shows that the graph is no regular grid. */
  private static final double HOPELESS_LEVEL = 1.2;

  /** A separator saves nothing if it has more than this share of the weight, or a side less. */
  private static final double MAX_SEPARATOR_SHARE = 0.3;

  private static final double MIN_SIDE_SHARE = 0.05;

  private final SplittableRandom random;
  private final double parentArithmetic;
  private final boolean isMesh;
  private boolean triesLevels;

  /** Dropped once it is cut, so that only one level's patches take memory. */
  private @Nullable Part part;

  /** The separator if there are sides, and otherwise the domain. */
  private int[] nodes;

  private List<Dissection> sides = List.of();

  private Dissection(
      Part part,
      double parentArithmetic,
      boolean isMesh,
      boolean triesLevels,
      SplittableRandom random) {
    this.part = part;
    this.parentArithmetic = parentArithmetic;
    this.isMesh = isMesh;
    this.triesLevels = triesLevels;
    this.random = random;
    nodes = part.nodes;
  }

  /** Cuts the inner nodes. The outer ones, in their order, follow the separators in the border. */
  static Domains of(Graph graph, int[] inner, int[] outer, boolean isMesh, int threads) {
    Part whole = Part.of(graph, inner, threads);
    Dissection root =
        new Dissection(whole, Double.MAX_VALUE, isMesh, isMesh, new SplittableRandom(1));
    for (List<Dissection> level = List.of(root); !level.isEmpty(); ) {
      List<Dissection> current = level;
      Workers.run((task, _) -> current.get(task).split(), 0, level.size(), threads);
      level = new ArrayList<>();
      for (Dissection each : current) {
        level.addAll(each.sides);
      }
    }
    Ints layout = new Ints(graph.size());
    Ints start = new Ints(0);
    Ints border = new Ints(outer.length);
    root.collect(layout, start, border);
    start.add(layout.size);
    layout.addAll(border.toArray());
    layout.addAll(outer);
    return new Domains(graph, layout.items, start.toArray());
  }

  private void split() {
    Part whole = part;
    part = null;
    if (whole == null || whole.size() < MIN_DOMAIN || whole.patches.size() < 2) {
      return;
    }
    Interruption.check(whole.caller);
    double edges = whole.size() * whole.graph.meanDegree();
    if (whole.size() < MAX_DOMAIN && parentArithmetic < WORTH_A_CUT * edges) {
      return;
    }
    Separator best = bestSeparator(whole, edges);
    long[] weight = best.weight;
    double total = weight[0] + weight[1] + weight[Separator.BETWEEN];
    if (weight[Separator.BETWEEN] <= MAX_SEPARATOR_SHARE * total
        && Math.min(weight[0], weight[1]) >= MIN_SIDE_SHARE * total) {
      nodes = whole.removeSeparator(best.side);
      sides = List.of(side(whole, best, 0), side(whole, best, 1));
    }
  }

  private Separator bestSeparator(Part whole, double edges) {
    Separator best = Separator.betweenPatches(whole, random).refine();
    if (triesLevels && best.arithmetic() > WORTH_A_SEARCH * edges) {
      Separator level = Separator.alongLevel(whole);
      triesLevels = level.cost() < HOPELESS_LEVEL * best.cost();
      best = triesLevels && level.refine().cost() < best.cost() ? level : best;
    }
    boolean usesNodes = !isMesh && whole.size() > MIN_SHARE_FOR_NODES * whole.graph.size();
    double price = (usesNodes ? WORTH_A_TRIAL_ON_NODES : WORTH_A_TRIAL) * edges;
    for (int n = 1; n < MAX_TRIALS && best.arithmetic() > n * price; n++) {
      Part tried = usesNodes ? whole.withoutPatches() : whole;
      Separator other = Separator.betweenPatches(tried, random).refine();
      best = other.cost() < best.cost() ? other : best;
    }
    return best;
  }

  private Dissection side(Part whole, Separator separator, int side) {
    Part half = whole.side(separator.side, side);
    return new Dissection(half, separator.arithmetic(), isMesh, triesLevels, random.split());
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
