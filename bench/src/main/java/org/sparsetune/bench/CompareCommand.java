package org.sparsetune.bench;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    description = "Times y = A x beside other libraries, quickly and in one JVM.")
final class CompareCommand implements Callable<Integer> {
  private static final long LARGE_NONZEROS = 5_000_000;

  @Mixin private Suites suites = new Suites();
  @Mixin private Roster roster = new Roster();

  @Option(names = "--threads", split = ",", paramLabel = "N", description = "Default: one and all.")
  private List<Integer> threadCounts =
      Stream.of(1, Options.defaults().threads()).distinct().toList();

  @Option(names = "--rounds", description = "Iterations for each contender; the best counts.")
  private int rounds = 5;

  @Option(
      names = "--quick",
      description = "A sample of the real matrices, and half-size large ones.")
  private boolean quick;

  @Override
  public Integer call() throws IOException, RunnerException {
    List<Suites.Member> members = suites.members(quick);
    if (members.isEmpty()) {
      System.err.println("name some matrices: --real FOLDER, --large, a file or a generator");
      return 2;
    }
    warmUp();
    RatioTable table = new RatioTable(roster.names(), threadCounts);
    for (Suites.Member member : members) {
      Problem problem = member.problem(roster.operation);
      int millis = problem.values.length > LARGE_NONZEROS ? 80 : 12;
      for (int threads : threadCounts) {
        table.add(member, problem, threads, Race.run(roster, problem, threads, rounds, millis));
      }
    }
    table.printSummary();
    return 0;
  }

  /** Lets the JIT compiler see every contender, and the encoders, on each kind of matrix. */
  private void warmUp() throws RunnerException {
    for (String name :
        List.of(
            "gen:poisson3d:30",
            "gen:rmat:13",
            "gen:mesh3:10",
            "gen:band:300",
            "gen:nascg:100",
            "gen:stencil27:12",
            "gen:rmat:7",
            "gen:circuit:9000")) {
      for (int threads : threadCounts) {
        Race.run(roster, new Problem(Generators.generate(name)), threads, 1, 20);
      }
    }
  }
}
