package org.sparsetune.bench.soak;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;

/** The default thread count against one thread, where the cores are not all free. */
final class Crowding {
  private static final double LEAST_RATIO = 0.8;
  private static final int ROUNDS = 5;
  private static final long ROUND_NANOS = 300_000_000;

  private Crowding() {}

  static boolean run(int neighbours) throws IOException {
    List<Process> busy = new ArrayList<>();
    try {
      for (int i = 0; i < neighbours; i++) {
        busy.add(new ProcessBuilder("sha256sum", "/dev/zero").start());
      }
      boolean passed = true;
      for (String name :
          List.of("gen:band:600", "gen:poisson3d:30", "gen:rmat:16", "gen:mesh3:40")) {
        double ratio = ratio(Generators.generate(name));
        SoakCommand.say(
            name
                + " beside "
                + neighbours
                + " busy processes: "
                + SoakCommand.rounded(ratio)
                + "x one thread");
        passed &= ratio >= LEAST_RATIO;
      }
      return passed;
    } finally {
      busy.forEach(Process::destroy);
    }
  }

  /** Compares totals and not the best calls, since the harm would come as rare long stalls. */
  private static double ratio(CsrMatrix matrix) {
    try (Plan all = Plan.tune(matrix);
        Plan one = Plan.tune(matrix, Options.defaults().threads(1))) {
      double[] rates = new double[2];
      for (int round = -2; round < ROUNDS; round++) {
        double counted = round < 0 ? 0 : 1;
        rates[0] += counted * callsPerNano(all);
        rates[1] += counted * callsPerNano(one);
      }
      return rates[0] / rates[1];
    }
  }

  private static double callsPerNano(Plan plan) {
    double[] x = new double[plan.cols()];
    double[] y = new double[plan.rows()];
    long start = System.nanoTime();
    long calls = 0;
    for (; System.nanoTime() - start < ROUND_NANOS; calls++) {
      plan.multiply(x, y);
    }
    return (double) calls / (System.nanoTime() - start);
  }
}
