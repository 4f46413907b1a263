package org.sparsetune.bench.soak;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.Selector;
import org.sparsetune.io.Generators;

/**
 * Measures how long a safepoint, with which every collection starts, waits for multiplies on
 * arrays.
 */
final class Pauses {
  private static final double MOST_MILLIS = 50;
  private static final int CALLS = 6;

  private Pauses() {}

  static boolean run() throws InterruptedException {
    boolean passed = true;
    for (String name : List.of("gen:random:20000000", "gen:mesh3:80", "one row")) {
      CsrMatrix matrix = Generators.isGenerated(name) ? Generators.generate(name) : oneLongRow();
      double[] x = new double[matrix.cols()];
      double[] y = new double[matrix.rows()];
      Options defaults = Options.defaults();
      for (Options options :
          List.of(
              defaults,
              defaults.reproducible(true),
              defaults.expectedCalls(1),
              defaults.selector(Selector.BASELINE))) {
        try (Plan plan = Plan.tune(matrix, options)) {
          plan.multiply(2, x, 1, y);
          double millis = longestWait(() -> plan.multiply(2, x, 1, y));
          SoakCommand.say(
              name
                  + " as "
                  + plan.explanation().recipe()
                  + ": "
                  + SoakCommand.rounded(millis)
                  + " ms");
          passed &= millis <= MOST_MILLIS;
        }
      }
    }
    return passed;
  }

  private static CsrMatrix oneLongRow() {
    int length = 20_000_000;
    int[] columns = IntStream.range(0, length).map(k -> 8 * k).toArray();
    return CsrMatrix.of(
        1,
        8 * length,
        new int[] {0, length},
        columns,
        new SplittableRandom(1).doubles(length).toArray());
  }

  private static double longestWait(Runnable multiply) throws InterruptedException {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Thread caller =
        Thread.ofPlatform().start(() -> IntStream.range(0, CALLS).forEach(_ -> multiply.run()));
    long longest = 0;
    while (!caller.join(Duration.ofMillis(3))) {
      long start = System.nanoTime();
      threads.findMonitorDeadlockedThreads(); // a safepoint with next to no work of its own
      longest = Math.max(longest, System.nanoTime() - start);
    }
    return longest * 1e-6;
  }
}
