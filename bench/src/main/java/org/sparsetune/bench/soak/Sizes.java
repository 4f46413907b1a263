package org.sparsetune.bench.soak;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.bench.Processes;
import org.sparsetune.io.Generators;

/** Very many plans, a very large one, and one too large. */
final class Sizes {
  private static final int PLANS = 100_000;
  private static final int SAMPLES = 10;
  private static final long MOST_GROWTH_KIB = 32 << 10;
  private static final int WIDE = 1 << 20;

  private Sizes() {}

  static boolean dropPlans() throws IOException {
    CsrMatrix small = Generators.generate("gen:band:500");
    CsrMatrix large = Generators.generate("gen:band:20000");
    boolean flat = true;
    for (boolean closes : new boolean[] {true, false}) {
      long[] memory = new long[SAMPLES];
      for (int i = 0; i < PLANS; i++) {
        Plan plan = Plan.tune(i % 100 == 0 ? large : small);
        plan.multiply(2, new double[plan.cols()], 0, new double[plan.rows()]);
        if (closes) {
          plan.close();
        }
        if (i % 100 == 0) {
          int sample = i / (PLANS / SAMPLES);
          memory[sample] = Math.max(memory[sample], Processes.status("VmRSS"));
        }
      }
      SoakCommand.say(
          (closes ? "closed" : "not closed") + ": peak resident KiB " + Arrays.toString(memory));
      flat &= Sharing.growth(memory) <= Math.max(MOST_GROWTH_KIB, memory[1] / 10);
    }
    return flat;
  }

  /** Row i has the columns i, i + 3, i + 6 and so on, so that its sum has a closed form. */
  static boolean multiplyHuge() {
    int length = 2100;
    int[] columns = new int[length];
    double[] ones = new double[length];
    Arrays.fill(ones, 1);
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(WIDE, WIDE + 3 * length);
    for (int row = 0; row < WIDE; row++) {
      int first = row;
      Arrays.setAll(columns, k -> first + 3 * k);
      builder.addRow(columns, ones, length);
    }
    CsrMatrix matrix = builder.build();
    double[] x = IntStream.range(0, matrix.cols()).asDoubleStream().toArray();
    boolean right = matrix.nonzeros() > 1L << 31;
    for (Options options : List.of(Options.defaults(), Options.defaults().expectedCalls(1))) {
      try (Plan plan = Plan.tune(matrix, options)) {
        double[] y = new double[WIDE];
        plan.multiply(x, y);
        long wrong =
            IntStream.range(0, WIDE)
                .filter(row -> y[row] != length * (row + 1.5 * (length - 1)))
                .count();
        SoakCommand.say(
            matrix.nonzeros()
                + " nonzeros as "
                + plan.explanation().recipe()
                + ": "
                + wrong
                + " wrong rows");
        right &= wrong == 0;
      }
    }
    return right;
  }

  /**
   * Has the system refuse memory, by limiting this process's address space, and then carries on.
   */
  static boolean exhaustMemory() throws IOException, InterruptedException {
    CsrMatrix matrix = Generators.generate("gen:band:500000");
    double[] x = new SplittableRandom(1).doubles(matrix.cols()).toArray();
    double[][] y = new double[2][matrix.rows()];
    List<Plan> held =
        new ArrayList<>(List.of(Plan.tune(matrix), Plan.tune(matrix), Plan.tune(matrix)));
    held.getFirst().multiply(x, y[0]);
    long limit = (Processes.status("VmSize") << 10) + (2L << 30);
    Processes.output(
        List.of(
            "prlimit", "--as=" + limit, "--pid", String.valueOf(ProcessHandle.current().pid())));
    try {
      while (held.size() < 1000) {
        held.add(Plan.tune(matrix));
      }
      return false;
    } catch (OutOfMemoryError e) {
      held.forEach(Plan::close);
      SoakCommand.say("after " + held.size() + " plans: " + e);
    }
    try (Plan plan = Plan.tune(matrix)) {
      plan.multiply(x, y[1]);
    }
    return Arrays.equals(y[0], y[1]);
  }
}
