package org.sparsetune.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.math3.stat.StatUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "start",
    description = "Times building and solving a 50x50 grid in new JVMs, beside MTJ.")
final class StartCommand implements Callable<Integer> {
  private static final List<String> NAMES = List.of("sparsetune", "mtj");
  private static final int SOLVES = 600;

  @Option(names = "--jvms", description = "JVMs for each contender (default: 5).")
  private int jvms = 5;

  @Override
  public Integer call() throws IOException, InterruptedException {
    double[][][] millis = new double[NAMES.size()][jvms][];
    for (int jvm = 0; jvm < jvms; jvm++) {
      for (int c = 0; c < NAMES.size(); c++) {
        List<String> command =
            Processes.java(List.of(), FirstSolve.class, NAMES.get(c), "" + SOLVES);
        millis[c][jvm] =
            Processes.output(command).lines().mapToDouble(n -> Long.parseLong(n) * 1e-6).toArray();
      }
    }
    System.out.println("mean ms, in the median JVM   sparsetune        mtj");
    int[] bounds = {0, 1, 10, 100, 300, 500, SOLVES};
    for (int i = 1; i < bounds.length; i++) {
      System.out.printf("solves %3d to %3d           ", bounds[i - 1] + 1, bounds[i]);
      for (double[][] own : millis) {
        System.out.printf(Locale.ROOT, " %10.2f", median(own, bounds[i - 1], bounds[i]));
      }
      System.out.println();
    }
    return 0;
  }

  private static double median(double[][] byJvm, int from, int to) {
    return StatUtils.percentile(
        Arrays.stream(byJvm).mapToDouble(own -> StatUtils.mean(own, from, to - from)).toArray(),
        50);
  }
}
