package org.sparsetune.bench.soak;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.sparsetune.bench.Processes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each trial in a JVM of its own, so that a crash shows and memory figures stand alone. */
@Command(
    name = "soak",
    description = "Abuses plans, and says whether they held. It needs Linux and 20 GiB.")
public final class SoakCommand implements Callable<Integer> {
  enum Kind {
    SHARING,
    DROPPING,
    PAUSES,
    HUGE,
    EXHAUSTION,
    QUOTA,
    NEIGHBOUR
  }

  @Option(names = "--minutes", description = "How long threads share plans (default: 10).")
  private double minutes = 10;

  @Parameters(
      paramLabel = "TRIAL",
      description = "Some of ${COMPLETION-CANDIDATES} (default: all).")
  private List<Kind> kinds = List.of(Kind.values());

  @Override
  public Integer call() throws IOException, InterruptedException {
    int failed = 0;
    for (Kind kind : kinds) {
      // A heap that is fixed and touched leaves resident memory to show what lies off it.
      String heap = kind == Kind.PAUSES ? "4g" : kind == Kind.HUGE ? "2g" : "512m";
      List<String> command =
          Processes.java(
              List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch", "-XX:+UseG1GC"),
              SoakCommand.class,
              kind.name(),
              String.valueOf(minutes));
      if (kind == Kind.QUOTA) {
        // The hard case: one core, while the JVM believes that it has all.
        command.add(1, "-XX:ActiveProcessorCount=" + Runtime.getRuntime().availableProcessors());
        command.addAll(0, List.of("taskset", "-c", "0"));
      }
      int status = new ProcessBuilder(command).inheritIO().start().waitFor();
      System.out.println(kind + (status == 0 ? ": passed" : ": FAILED with status " + status));
      failed += status == 0 ? 0 : 1;
    }
    return failed == 0 ? 0 : 1;
  }

  static void main(String[] args) throws Exception {
    boolean passed =
        switch (Kind.valueOf(args[0])) {
          case SHARING -> Sharing.run(Double.parseDouble(args[1]) * 60);
          case DROPPING -> Sizes.dropPlans();
          case PAUSES -> Pauses.run();
          case HUGE -> Sizes.multiplyHuge();
          case EXHAUSTION -> Sizes.exhaustMemory();
          case QUOTA -> Crowding.run(0);
          case NEIGHBOUR ->
              Crowding.run(Math.max(1, Runtime.getRuntime().availableProcessors() / 2))
                  && Crowding.run(Runtime.getRuntime().availableProcessors());
        };
    System.exit(passed ? 0 : 1);
  }

  static void say(String line) {
    System.out.println("  " + line);
  }

  static double rounded(double value) {
    return Math.round(100 * value) / 100.0;
  }
}
