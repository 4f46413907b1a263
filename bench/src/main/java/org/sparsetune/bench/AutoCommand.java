package org.sparsetune.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.MathArrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "auto",
    description =
        "Races Solver.auto against the best of PARDISO and SuiteSparse, and against our own methods."
            + " It fails if an x is wrong.")
final class AutoCommand implements Callable<Integer> {
  private static final int LOADS = 100;
  private static final int UPDATES = 20;

  /** An update changes the values by up to twice this share. */
  private static final double CHANGE = 0.015;

  @Mixin private FactorisationRace race = new FactorisationRace();

  @Option(names = "--repeats", description = "Also time 100 right-hand sides, and 20 updates.")
  private boolean repeats;

  @Option(names = "--named", description = "Also race the methods that a user could have named.")
  private boolean named;

  @Option(
      names = "--large",
      description = "Leave DirectSolver out of those, since it would take long.")
  private boolean skipsFactors;

  private final RatioSummary ratios = new RatioSummary();
  private double worstError;
  private String attempts = "";

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean allRight = race.run(this::warm, this::race);
    ratios.print();
    return allRight ? 0 : 1;
  }

  private void warm(ChangingSystem system) {
    seconds(system, 1, x -> solveOnce(system, x));
    if (named && system.matrix.nonzeros() < 1_000_000) {
      quickestNamed(system, 0.01);
    }
  }

  private boolean race(String name, ChangingSystem system)
      throws IOException, InterruptedException {
    double once = seconds(system, race.rounds, x -> solveOnce(system, x));
    System.out.printf(Locale.ROOT, "%s: %s%n", name, attempts);
    List<FactorisationRace.Result> rivals = race.rivals(system).results();
    ratios.add("one solve", name, once, rivals, each -> each.seconds[0]);
    worstError = 0;
    if (repeats && system.parts() == 1) {
      ratios.add(LOADS + " loads", name, timeLoads(system), rivals, each -> each.forLoads(LOADS));
      ratios.add(
          UPDATES + " updates",
          name,
          timeUpdates(system),
          rivals,
          each -> UPDATES * each.seconds[FactorisationRace.NEW_VALUES]);
    }
    if (named && system.parts() == 1) {
      Map.Entry<String, Double> best = quickestNamed(system, once);
      ratios.add("over our best", name, once, best.getValue(), best.getKey());
    }
    return Double.isFinite(once) && worstError <= system.maxError;
  }

  /** Returns the least time of a solve, which is infinite if it fails or its x is wrong. */
  private static double seconds(ChangingSystem system, int rounds, Predicate<double[]> solve) {
    double least = Double.POSITIVE_INFINITY;
    long first = System.nanoTime();
    for (int round = 0;
        round < rounds
            || (rounds > 1 && System.nanoTime() - first < FactorisationRace.MIN_NANOS / 4);
        round++) {
      double[] x = new double[system.b.length];
      long start = System.nanoTime();
      boolean converged = solve.test(x);
      least = Math.min(least, (System.nanoTime() - start) * 1e-9);
      if (!converged || !(ChangingSystem.error(x, system.solution) <= system.maxError)) {
        return Double.POSITIVE_INFINITY;
      }
    }
    return least;
  }

  private boolean solveOnce(ChangingSystem system, double[] x) {
    try (Solver solver = system.automatic(race.options())) {
      boolean converged = solver.solve(system.b, x).converged();
      attempts =
          solver.explanation().attempts().stream()
              .map(each -> "%s (%d)".formatted(each.name(), each.result().iterations()))
              .collect(Collectors.joining(", "));
      return converged;
    }
  }

  /** The solver is not told how many will come. Each b starts from zero. */
  private double timeLoads(ChangingSystem system) {
    double[] x = new double[system.b.length];
    long start = System.nanoTime();
    try (Solver solver = system.automatic(race.options())) {
      for (int load = 0; load < LOADS; load++) {
        Arrays.fill(x, 0);
        solver.solve(system.b, x).orThrow();
      }
    }
    double seconds = (System.nanoTime() - start) * 1e-9;
    worstError = Math.max(worstError, ChangingSystem.error(x, system.solution));
    return seconds;
  }

  /**
   * Each matrix is D A D, for a D that moves through the mesh as a wave. Making it is not timed.
   */
  private double timeUpdates(ChangingSystem system) {
    double[] x = new double[system.b.length];
    long nanos = 0;
    try (Solver solver = system.automatic(race.options())) {
      solver.solve(system.b, x).orThrow();
      for (int step = 1; step <= UPDATES; step++) {
        double[] d = wave(system, step);
        double[] b = MathArrays.ebeMultiply(system.b, d);
        Arrays.fill(x, 0);
        try (CsrMatrix next = system.matrix.scaled(d, d)) {
          long start = System.nanoTime();
          solver.update(next).solve(b, x).orThrow();
          nanos += System.nanoTime() - start;
        }
        worstError =
            Math.max(
                worstError, ChangingSystem.error(MathArrays.ebeMultiply(x, d), system.solution));
      }
    }
    return nanos * 1e-9;
  }

  /** Without coordinates, the solution stands in for a place in the mesh. */
  private static double[] wave(ChangingSystem system, int step) {
    double[] d = new double[system.b.length];
    Arrays.setAll(
        d, i -> system.coordinates.length > 0 ? system.coordinates[i / 3 * 3] : system.solution[i]);
    double length = StatUtils.max(d) - StatUtils.min(d) + Double.MIN_NORMAL;
    Arrays.setAll(d, i -> 1 + CHANGE * Math.sin(step + 2 * Math.PI * d[i] / length));
    return d;
  }

  /** A method is stopped once it has taken twice as long as the quickest so far. */
  private Map.Entry<String, Double> quickestNamed(ChangingSystem system, double automatic) {
    Map.Entry<String, Double> best =
        Map.entry(
            "direct",
            skipsFactors
                ? Double.POSITIVE_INFINITY
                : seconds(system, race.rounds, x -> solveDirectly(system, x)));
    for (NamedMethod method : NamedMethod.values()) {
      long allowed = (long) (2e9 * Math.min(best.getValue(), automatic));
      double own =
          seconds(system, race.rounds, x -> method.solve(system, x, System.nanoTime() + allowed));
      best = own < best.getValue() ? Map.entry(method.name().toLowerCase(Locale.ROOT), own) : best;
    }
    return best;
  }

  private boolean solveDirectly(ChangingSystem system, double[] x) {
    try (DirectSolver solver = system.factorise(race.options())) {
      return solver.solve(system.b, x).converged();
    }
  }
}
