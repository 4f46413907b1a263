package org.sparsetune.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.math3.stat.StatUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "start",
    description = "Times first calls in new JVMs, and with no matrix also small solves beside MTJ.")
final class StartCommand implements Callable<Integer> {
  private static final List<String> NAMES = List.of("sparsetune", "mtj");
  private static final int SOLVES = 600;
  private static final int REPEATS = 5;

  @Option(names = "--jvms", description = "JVMs for each contender (default: 5).")
  private int jvms = 5;

  @Option(
      names = "--calls",
      split = ",",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<FirstCall.Call> calls = List.of(FirstCall.Call.values());

  @Parameters(paramLabel = "MATRIX", description = "Files or generators. Default: a 32x32 grid.")
  private List<String> matrices = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.printf("%-40s %10s %10s%n", "ms, in the median JVM", "first", "fifth");
    for (String matrix : matrices.isEmpty() ? List.of(FirstCall.GRID) : matrices) {
      for (FirstCall.Call call : calls) {
        double[][] millis = new double[jvms][];
        for (int jvm = 0; jvm < jvms; jvm++) {
          millis[jvm] = millis(FirstCall.class, call.name(), matrix, "" + REPEATS);
        }
        System.out.printf(
            Locale.ROOT,
            "%-40s %10.0f %10.0f%n",
            new Suites.Member("", matrix).name() + ", " + call,
            median(millis, 0, 1),
            median(millis, REPEATS - 1, REPEATS));
      }
    }
    if (matrices.isEmpty()) {
      raceMtj();
    }
    return 0;
  }

  private static double[] millis(Class<?> program, String... args)
      throws IOException, InterruptedException {
    return Processes.output(Processes.java(List.of(), program, args))
        .lines()
        .mapToDouble(n -> Long.parseLong(n) * 1e-6)
        .toArray();
  }

  private void raceMtj() throws IOException, InterruptedException {
    double[][][] millis = new double[NAMES.size()][jvms][];
    for (int jvm = 0; jvm < jvms; jvm++) {
      for (int c = 0; c < NAMES.size(); c++) {
        millis[c][jvm] = millis(FirstSolve.class, NAMES.get(c), "" + SOLVES);
      }
    }
    System.out.println("mean ms, in the median JVM   sparsetune        mtj");
    int[] bounds = {0, 1, 10, 100, SOLVES};
    for (int i = 1; i < bounds.length; i++) {
      System.out.printf("solves %3d to %3d           ", bounds[i - 1] + 1, bounds[i]);
      for (double[][] own : millis) {
        System.out.printf(Locale.ROOT, " %10.2f", median(own, bounds[i - 1], bounds[i]));
      }
      System.out.println();
    }
  }

  private static double median(double[][] byJvm, int from, int to) {
    return StatUtils.percentile(
        Arrays.stream(byJvm).mapToDouble(own -> StatUtils.mean(own, from, to - from)).toArray(),
        50);
  }
}
