package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "headline",
    description = "Times y = A x in JMH forks, and gives means with error bars and a chart.")
final class HeadlineCommand implements Callable<Integer> {
  private static final List<String> CONTENDERS =
      List.of("native", "renumbered", "vector", "scalar", "java", "ejml");

  @Mixin private Suites suites = new Suites();
  @Mixin private Roster roster = new Roster();

  @Option(
      names = "--threads",
      split = ",",
      paramLabel = "N",
      description = "Default: one and all for Real, and all for the other suites.")
  private List<Integer> threadCounts = List.of();

  @Option(names = "--forks", description = "JVMs for each matrix (default: 5).")
  private int forks = 5;

  @Option(names = "--millis", description = "The length of an iteration (default: 25).")
  private int millis = 25;

  @Option(names = "--chart", paramLabel = "FILE", description = "Where to write a PNG chart.")
  private @Nullable Path chart;

  @Option(names = "--cpu", paramLabel = "NAME", description = "The CPU, for the chart's title.")
  private String cpu = "this machine";

  private record Stored(Suites.Member member, Path file, int nonzeros) {}

  private final ForkedTimes times = new ForkedTimes();

  @Override
  public Integer call() throws IOException, RunnerException {
    List<Suites.Member> members = suites.members(false);
    if (members.isEmpty() || forks < 3 || millis < 1) {
      System.err.println("name some matrices, at least three forks, and a positive length");
      return 2;
    }
    System.out.println("# " + Hardware.current());
    try (RawFiles files = new RawFiles()) {
      List<Stored> stored = new ArrayList<>();
      for (Suites.Member member : members) {
        stored.add(store(member, files, "matrix" + stored.size() + "-"));
      }
      long start = System.nanoTime();
      for (int fork = 0; fork < forks; fork++) {
        for (int threads : threadsFor("Real")) {
          times.addBandwidth(threads, Hardware.measureBandwidth(threads));
          runForks(fork, threads, stored);
        }
        System.err.printf("%d s: fork %d%n", (System.nanoTime() - start) / 1_000_000_000, fork + 1);
      }
    }
    times.print();
    if (chart != null) {
      times.plot(chart, cpu);
    }
    return 0;
  }

  private Stored store(Suites.Member member, RawFiles files, String name) throws IOException {
    try (CsrMatrix matrix = member.load()) {
      Problem problem = new Problem(matrix);
      files.write(name, problem);
      for (int threads : threadsFor(member.suite())) {
        try (Plan plan = Plan.tune(matrix, Options.defaults().threads(threads))) {
          times.describe(member, threads, plan.explanation(), matrix.nonzeros());
        }
      }
      return new Stored(member, files.folder.resolve(name), problem.values.length);
    }
  }

  private List<Integer> threadsFor(String suite) {
    int all = Options.defaults().threads();
    return !threadCounts.isEmpty()
        ? threadCounts
        : Stream.of(suite.equals("Real") ? 1 : all, all).distinct().toList();
  }

  /** Each suite has forks of its own. */
  private void runForks(int fork, int threads, List<Stored> stored)
      throws IOException, RunnerException {
    for (String suite : stored.stream().map(m -> m.member().suite()).distinct().toList()) {
      List<Stored> part = stored.stream().filter(m -> m.member().suite().equals(suite)).toList();
      // There a plan seldom renumbers, and that contender would repeat the native one.
      boolean renumbers = !List.of("Real", "Large").contains(suite);
      List<String> names =
          roster.names(CONTENDERS).stream()
              .filter(n -> renumbers || !n.equals("renumbered"))
              .toList();
      if (threadsFor(suite).contains(threads)) {
        for (List<String> options : roster.forkOptions(names)) {
          List<IterationResult> results = runFork(options, threads, part, names.size());
          for (int i = 0; i < results.size(); i++) {
            Stored matrix = part.get(i / (Forked.ROUNDS * names.size()));
            double nanos = results.get(i).getPrimaryResult().getScore() / matrix.nonzeros();
            String name = names.get(i % names.size());
            times.add(new ForkedTimes.Time(matrix.member(), threads, name, options, fork, nanos));
          }
        }
      }
    }
  }

  private List<IterationResult> runFork(
      List<String> options, int threads, List<Stored> part, int contenders) throws RunnerException {
    String files =
        part.stream().map(m -> m.file().toString()).collect(Collectors.joining(Forked.SEPARATOR));
    RunResult result =
        new Runner(
                new OptionsBuilder()
                    .include(Forked.class.getName())
                    .param("roster", String.join(Forked.SEPARATOR, options))
                    .param("matrices", files)
                    .param("threads", Integer.toString(threads))
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    // A heap that shrank would charge each matrix for fresh pages.
                    .jvmArgsAppend(
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:InitialRAMPercentage=15",
                        "-XX:MaxHeapFreeRatio=100")
                    .warmupIterations(0)
                    .measurementIterations(part.size() * Forked.ROUNDS * contenders)
                    .measurementTime(TimeValue.milliseconds(millis))
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle();
    return List.copyOf(result.getBenchmarkResults().iterator().next().getIterationResults());
  }
}
