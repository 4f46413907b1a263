package org.sparsetune.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.Selector;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Stopwatch;
import org.sparsetune.internal.tune.Selectors;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.io.Generators;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "tuning",
    description =
        "Times Plan.tune in a warm JVM, in plain CSR multiplies and beside the vendors' set-up.")
final class TuningCommand implements Callable<Integer> {
  private static final int REPEATS = 3;
  private static final List<Integer> CALLS = List.of(50, 500);

  @Mixin private Suites suites = new Suites();
  @Mixin private Roster roster = new Roster();

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Override
  public Integer call() throws IOException {
    Options options = Options.defaults().threads(threads);
    for (int i = 0; i < 10; i++) {
      Suites.large(0.01).forEach(name -> Plan.tune(Generators.generate(name), options).close());
    }
    String format = "%-30s" + " %10s".repeat(5) + "%n";
    System.out.printf(format, "", "select", "tune", "one call", "N=50", "N=500");
    Map<String, List<double[]>> bySuite = new TreeMap<>();
    for (Suites.Member member : suites.members(false)) {
      double[] figures;
      try (CsrMatrix matrix = member.load()) {
        figures = measure(new Problem(matrix), options);
      }
      bySuite.computeIfAbsent(member.suite(), _ -> new ArrayList<>()).add(figures);
      print(member.name(), Arrays.stream(figures));
    }
    bySuite.forEach(
        (suite, lines) ->
            print(
                suite + ", geometric mean",
                IntStream.range(0, 5)
                    .mapToDouble(
                        i ->
                            StatUtils.geometricMean(
                                lines.stream().mapToDouble(line -> line[i]).toArray()))));
    return 0;
  }

  private static void print(String name, DoubleStream figures) {
    System.out.printf(
        "%-30s%s%n",
        name,
        figures
            .mapToObj(f -> String.format(Locale.ROOT, " %10.2f", f))
            .collect(Collectors.joining()));
  }

  /**
   * Returns three costs in CSR multiplies, then how many times as long the best vendor takes for N
   * calls.
   */
  private double[] measure(Problem problem, Options options) {
    double csr = multiplySeconds(problem, options.selector(Selector.BASELINE));

    Settings settings = Internals.settings(options);
    double select;
    try (Csr matrix = Internals.copyOf(problem)) {
      select = Stopwatch.best(REPEATS, () -> Selectors.select(matrix, settings));
    }
    Runnable tuning = () -> Plan.tune(problem.matrix, options).close();
    Jit.settle(List.of(tuning)); // a new kind of matrix sends the encoders back to the compiler
    double tune = Stopwatch.best(REPEATS, tuning);
    double once =
        Stopwatch.best(
            REPEATS,
            () -> {
              try (Plan plan = Plan.tune(problem.matrix, options.expectedCalls(1))) {
                plan.multiply(problem.x, problem.y);
              }
            });
    return DoubleStream.concat(
            DoubleStream.of(select / csr, tune / csr, once / csr),
            CALLS.stream().mapToDouble(calls -> overVendors(problem, options, calls)))
        .toArray();
  }

  private double overVendors(Problem problem, Options options, int calls) {
    double ours =
        totalSeconds(
            () -> Operation.PLAIN.plan("native", problem, options.expectedCalls(calls)), calls);
    return roster.vendorMakers(problem, threads, calls).stream()
            .mapToDouble(maker -> totalSeconds(maker, calls))
            .min()
            .orElseThrow()
        / ours;
  }

  /** Both sides know the number of calls, and get the best of as many set-ups and multiplies. */
  private static double totalSeconds(Supplier<Contender> maker, int calls) {
    double setup = Double.POSITIVE_INFINITY;
    double multiply = 0;
    for (int left = REPEATS; left > 0; left--) {
      Contender contender = maker.get();
      setup = Math.min(setup, contender.setupSeconds());
      multiply = left == 1 ? warmSeconds(contender.multiply()) : 0;
      contender.close().run();
    }
    return setup + calls * multiply;
  }

  private static double warmSeconds(Runnable multiply) {
    Jit.settle(List.of(multiply)); // which also outlasts the spinning of other runtimes' workers
    return Stopwatch.best(3 * REPEATS, multiply);
  }

  static double multiplySeconds(Problem problem, Options options) {
    try (Plan plan = Plan.tune(problem.matrix, options)) {
      return warmSeconds(() -> plan.multiply(problem.x, problem.y));
    }
  }
}
