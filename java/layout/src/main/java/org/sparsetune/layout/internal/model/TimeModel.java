package org.sparsetune.layout.internal.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.internal.place.ArrayPlace;
import org.sparsetune.layout.internal.place.Placement;

/**
 * Predicts a program's cycles. A core makes one access a cycle and waits for each miss. Banks and
 * links serve one line at a time, so the waits are those of a closed queueing network with one
 * customer for each core. Mean value analysis in Bard and Schweitzer's approximation solves it:
 *
 * <pre>
 *   wait(c, s) = demand(c, s) * sum over other cores o of (demand(o, s) + wait(o, s)) / time(o)
 *   time(c)    = time without waiting(c) + sum over stations s of wait(c, s)
 * </pre>
 */
public final class TimeModel {
  /** As on the published machine, whose 16 tiles have 8 MB. */
  public static final int BANK_BYTES = 512 << 10;

  private static final int HOP_CYCLES = 5;

  /** The rest are assumed. */
  private static final int BANK_CYCLES = 10;

  private static final int MEMORY_CYCLES = 100;

  /** How long one line occupies a bank or a link, at 16 bytes a cycle. */
  private static final int BUSY_CYCLES = 4;

  /**
   * An array that is fetched less often, as a stencil's is, is reused before much else comes in.
   */
  private static final int MANY_PASSES = 4;

  static final int SAMPLED_RUNS = 1 << 7;
  private static final int MOST_ITERATIONS = 200;
  private static final double TOLERANCE = 1e-4;

  private final Mesh mesh;
  private final int threads;

  /** The share of the program's lines that the banks cannot keep from one phase to the next. */
  private final double absent;

  private TimeModel(List<Phase> phases, Mesh mesh) {
    this.mesh = mesh;
    threads = mesh.banks().count();
    absent = overflow(touched(phases));
  }

  /** Returns the lines of each array that threads touch, summed over the threads. */
  private Map<ArrayPlace, Double> touched(List<Phase> phases) {
    return byArray(
        IntStream.range(0, threads)
            .mapToObj(thread -> TrafficModel.lines(phases, thread, mesh, SAMPLED_RUNS)));
  }

  private static Map<ArrayPlace, Double> byArray(Stream<Load> loads) {
    Map<ArrayPlace, Double> sums = new LinkedHashMap<>();
    loads.forEach(
        load -> load.byArray().forEach((array, lines) -> sums.merge(array, lines, Double::sum)));
    return sums;
  }

  private static double distinct(ArrayPlace array, double touched) {
    return Math.min(touched, (double) array.bytes() / Mesh.LINE_BYTES);
  }

  /** Returns the share of some arrays' lines that does not fit the banks. */
  private double overflow(Map<ArrayPlace, Double> touched) {
    double lines =
        touched.entrySet().stream()
            .mapToDouble(each -> distinct(each.getKey(), each.getValue()))
            .sum();
    return Math.max(0, 1 - (double) BANK_BYTES * threads / (lines * Mesh.LINE_BYTES));
  }

  /**
   * Returns the share of each array's misses that go on to memory. A line that threads share is
   * fetched once for all. One that a phase needs again competes only with the others that it does.
   */
  private Map<ArrayPlace, Double> fromMemory(Phase phase, List<Load> misses) {
    Map<ArrayPlace, Double> missed = byArray(misses.stream());
    Map<ArrayPlace, Double> touched = absent == 0 ? Map.of() : touched(List.of(phase));
    ToDoubleFunction<ArrayPlace> passes =
        array ->
            Math.max(
                1,
                missed.getOrDefault(array, 0.0) / Math.max(1, requireNonNull(touched.get(array))));
    Map<ArrayPlace, Double> reused = new LinkedHashMap<>(touched);
    reused.keySet().removeIf(array -> passes.applyAsDouble(array) < MANY_PASSES);
    double absentAgain = overflow(reused);
    Map<ArrayPlace, Double> shares = new HashMap<>();
    touched.forEach(
        (array, lines) -> {
          double count = passes.applyAsDouble(array);
          shares.put(
              array,
              distinct(array, lines)
                  / Math.max(1, lines)
                  * (absent + (count - 1) * absentAgain)
                  / count);
        });
    return shares;
  }

  public static double cycles(Placement placement, Mesh mesh) {
    List<Phase> phases = Phase.of(placement);
    TimeModel model = new TimeModel(phases, mesh);
    return phases.stream()
        .mapToDouble(phase -> phase.repeats * phase.instances * model.cycles(phase))
        .sum();
  }

  private double cycles(Phase phase) {
    Routes routes = new Routes(mesh);
    int links = threads * Routes.DIRECTIONS;
    double[] alone = new double[threads];
    double[][] visits = new double[threads][links + threads];
    List<Load> loads = new ArrayList<>();
    for (int thread = 0; thread < threads && phase.isRunBy(thread); thread++) {
      loads.add(new Load(threads));
      phase.addMisses(thread, mesh, SAMPLED_RUNS, 1, loads.getLast());
    }
    Map<ArrayPlace, Double> fromMemory = fromMemory(phase, loads);
    for (int thread = 0; thread < loads.size(); thread++) {
      Load misses = loads.get(thread);
      routes.load(thread, misses.byBank(), visits[thread]);
      double hops = DoubleStream.of(visits[thread]).sum();
      System.arraycopy(misses.byBank(), 0, visits[thread], links, threads);
      double fetches =
          misses.byArray().entrySet().stream()
              .mapToDouble(each -> each.getValue() * fromMemory.getOrDefault(each.getKey(), 0.0))
              .sum();
      // The request crosses as many links as the line does.
      alone[thread] =
          DoubleStream.of(phase.accesses(phase.values(thread))).sum()
              + BANK_CYCLES * misses.total()
              + 2 * HOP_CYCLES * hops
              + MEMORY_CYCLES * fetches;
    }
    double barrier = 2.0 * HOP_CYCLES * (mesh.columns() + mesh.rows() - 2);
    return slowest(alone, visits) + barrier;
  }

  /** Returns the longest time of any core, given each one's visits to each bank and link. */
  private static double slowest(double[] alone, double[][] visits) {
    double[] time = alone.clone();
    double[][] queued = new double[alone.length][visits[0].length];
    double[] queue = new double[visits[0].length];
    double change = 1;
    for (int iteration = 0; iteration < MOST_ITERATIONS && change > TOLERANCE; iteration++) {
      change = iteration == 0 ? 1 : 0;
      for (int core = 0; core < alone.length; core++) {
        double[] own = queued[core];
        double total = alone[core];
        for (int station = 0; station < queue.length; station++) {
          queue[station] -= own[station];
          double demand = BUSY_CYCLES * visits[core][station];
          total += demand * queue[station];
          own[station] = demand * (1 + queue[station]);
        }
        for (int station = 0; station < queue.length; station++) {
          own[station] /= Math.max(1, total);
          queue[station] += own[station];
        }
        change = Math.max(change, Math.abs(total - time[core]) / Math.max(1, total));
        time[core] = total;
      }
    }
    return DoubleStream.of(time).max().orElseThrow();
  }
}
