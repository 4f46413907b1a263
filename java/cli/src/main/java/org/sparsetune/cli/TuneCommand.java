package org.sparsetune.cli;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Features;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.Selector;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tune", description = "Tunes a matrix and times it beside plain CSR.")
final class TuneCommand implements Callable<Integer> {
  private static final int ROUNDS = 3;
  private static final long ROUND_NANOS = 80_000_000;
  private static final long BATCH_NANOS = 200_000;

  @Mixin private Common common = new Common();
  @Mixin private PlanArguments arguments = new PlanArguments();

  @Option(names = "--calls", paramLabel = "N", description = "How many multiplies to tune for.")
  private long calls = Options.defaults().expectedCalls();

  @Override
  public Integer call() throws IOException {
    Options options = arguments.options(common).expectedCalls(calls);
    CsrMatrix matrix = arguments.load(common);
    long start = System.nanoTime();
    try (Plan plan = Plan.tune(matrix, options)) {
      double tuneSeconds = (System.nanoTime() - start) * 1e-9;
      try (Plan baseline = Plan.tune(matrix, options.selector(Selector.BASELINE))) {
        report(matrix, plan, baseline, tuneSeconds);
      }
    }
    return 0;
  }

  private void report(CsrMatrix matrix, Plan plan, Plan baseline, double tuneSeconds) {
    double[] x = new double[matrix.cols()];
    double[] y = new double[matrix.rows()];
    Arrays.setAll(x, j -> 1 + j % 7 / 8.0);
    double tuned = Double.POSITIVE_INFINITY;
    double plain = Double.POSITIVE_INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
      plain = Math.min(plain, bestSeconds(baseline, x, y));
      tuned = Math.min(tuned, bestSeconds(plan, x, y));
    }
    Map<String, Object> fields = PlanArguments.describe(matrix, plan.explanation());
    fields.put("features", Features.of(matrix));
    fields.put("tuneSeconds", tuneSeconds);
    fields.put("multiplySeconds", tuned);
    fields.put("baselineSeconds", plain);
    common.print(
        fields,
        String.format(
            Locale.ROOT,
            """
            matrix:     %,d x %,d, %,d nonzeros
            %s
            tuning:     %s
            multiply:   %s, %.2f GFLOP/s
            plain CSR:  %s
            speed-up:   %.2fx\
            """,
            matrix.rows(),
            matrix.cols(),
            matrix.nonzeros(),
            plan.explain(),
            duration(tuneSeconds),
            duration(tuned),
            2e-9 * matrix.nonzeros() / tuned,
            duration(plain),
            plain / tuned));
  }

  /** Times batches that the clock resolves, for one round, and returns the best. */
  private static double bestSeconds(Plan plan, double[] x, double[] y) {
    double best = Double.POSITIVE_INFINITY;
    long roundStart = System.nanoTime();
    for (int calls = 1; System.nanoTime() - roundStart < ROUND_NANOS || best > Double.MAX_VALUE; ) {
      long start = System.nanoTime();
      for (int i = 0; i < calls; i++) {
        plan.multiply(x, y);
      }
      long nanos = System.nanoTime() - start;
      if (nanos < BATCH_NANOS) {
        calls *= 2;
      } else {
        best = Math.min(best, nanos * 1e-9 / calls);
      }
    }
    return best;
  }

  private static String duration(double seconds) {
    return seconds < 1e-3
        ? String.format(Locale.ROOT, "%.2f us", seconds * 1e6)
        : String.format(Locale.ROOT, "%.2f ms", seconds * 1e3);
  }
}
