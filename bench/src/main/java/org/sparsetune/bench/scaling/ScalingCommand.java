package org.sparsetune.bench.scaling;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.runtime.MemoryProbes;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.Stopwatch;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code bench/run scaling} command. */
@Command(
    name = "scaling",
    description = "Times each task on one thread, and models the speed-up on many ideal cores.")
public final class ScalingCommand implements Callable<Integer> {
  /** A set-up is assumed to draw this share of the bandwidth that a streaming kernel does. */
  private static final double SET_UP_DRAW = 0.2;

  @Parameters(paramLabel = "MATRIX", arity = "1..*", description = "Files or generators.")
  private List<String> sources = List.of();

  @Option(
      names = "--jobs",
      split = ",",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all but MULTIGRID.")
  private List<Workload> jobs = List.of(Workload.TUNING, Workload.AUTO, Workload.FACTORS);

  @Option(names = "--cores", split = ",", description = "Default: 2,16,64.")
  private List<Integer> cores = List.of(2, 16, 64);

  @Option(names = "--runs", description = "The best of so many runs counts (default: 3).")
  private int runs = 3;

  @Option(names = "--warm", description = "Seconds of warming up for each job (default: 10).")
  private double warmSeconds = 10;

  @Option(names = "--bandwidth", description = "The server's limit in GB/s (default: 300).")
  private double limit = 300;

  @Option(names = "--parts", description = "How many of the longest parts to name (default: 8).")
  private int parts = 8;

  /** How many streaming cores use up the server's bandwidth. */
  private double saturatingCores;

  @Override
  public Integer call() throws IOException {
    try (MemoryProbes probes = new MemoryProbes(NativeLibrary.ISA.orThrow("native"))) {
      double ofOneCore = probes.bandwidth(1) * 1e-9;
      saturatingCores = limit / ofOneCore;
      print("One core streams %.0f GB/s. The limit is %.0f GB/s.", ofOneCore, limit);
    }
    for (String source : sources) {
      try (CsrMatrix a =
          Generators.isGenerated(source)
              ? Generators.generate(source)
              : MatrixFiles.read(Path.of(source))) {
        double[] b = rightHandSide(a);
        for (Workload job : jobs) {
          print("%n%s, %s", source, job.name().toLowerCase(Locale.ROOT));
          report(
              threads -> () -> job.run(a, b, Options.defaults().threads(threads), Runnable::run),
              streamingSites(job, a, b));
        }
      }
    }
    return 0;
  }

  private static double[] rightHandSide(CsrMatrix a) {
    double[] b = new double[a.rows()];
    try (Plan plan = Plan.tune(a, Options.defaults().expectedCalls(1))) {
      plan.multiply(new SplittableRandom(1).doubles(a.cols()).toArray(), b);
    }
    return b;
  }

  /** Returns the sites of a second solve, which only streams through what was set up. */
  private Set<String> streamingSites(Workload job, CsrMatrix a, double[] b) {
    Options options = Options.defaults().threads(cores.getLast());
    return Recording.sitesOfRepeat(user -> job.run(a, b, options, user), cores.getLast());
  }

  private void report(IntFunction<Runnable> onThreads, Set<String> streaming) {
    for (long start = System.nanoTime(); System.nanoTime() - start < warmSeconds * 1e9; ) {
      onThreads.apply(1).run();
      cores.forEach(count -> Recording.of(onThreads.apply(count), count, 1));
    }
    double alone = Stopwatch.best(runs, onThreads.apply(1));
    print("  measured on  1 core:  %9.2f ms", 1e3 * alone);
    for (int count : cores) {
      Recording recording = Recording.of(onThreads.apply(count), count, runs);
      Replay free = new Replay(recording, _ -> Double.POSITIVE_INFINITY);
      Replay limited =
          new Replay(
              recording, site -> saturatingCores / (streaming.contains(site) ? 1 : SET_UP_DRAW));
      if (count <= Options.defaults().threads()) {
        double real = Stopwatch.best(runs, onThreads.apply(count));
        print("  measured on %2d cores: %9.2f ms, speed-up %4.1f", count, 1e3 * real, alone / real);
      }
      // Spans that each count their best run can add up to less than any whole run.
      double base = Math.min(alone, recording.seconds());
      print(
          "  modelled on %2d cores: %9.2f ms, speed-up %4.1f, or %4.1f within the limit",
          count, 1e3 * free.seconds(), base / free.seconds(), base / limited.seconds());
      if (count == cores.getLast()) {
        free.longest(parts).forEach(line -> print("    %s", line));
      }
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation's library is no dependency
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
