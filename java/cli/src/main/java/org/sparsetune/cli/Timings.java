package org.sparsetune.cli;

import java.util.Arrays;
import java.util.Locale;
import org.sparsetune.Options;
import org.sparsetune.Selector;

/** What a plan cost to make, and how it multiplies beside plain CSR. */
record Timings(double tuneSeconds, double multiplySeconds, double baselineSeconds) {
  private static final int ROUNDS = 3;
  private static final long LEAST_ROUND_NANOS = 3_000_000;
  private static final long MOST_ROUND_NANOS = 80_000_000;
  private static final long ROUND_NANOS_PER_NONZERO = 8000;
  private static final long BATCH_NANOS = 200_000;

  static Timings measure(AnyMatrix matrix, AnyPlan plan, Options options, double tuneSeconds) {
    double[] x = new double[matrix.parts() * matrix.real().cols()];
    double[] y = new double[matrix.parts() * matrix.real().rows()];
    Arrays.setAll(x, j -> 1 + j % 7 / 8.0);
    double tuned = Double.POSITIVE_INFINITY;
    double plain = Double.POSITIVE_INFINITY;
    Options csr =
        Options.defaults()
            .threads(options.threads())
            .backend(options.backend())
            .reproducible(options.reproducible())
            .selector(Selector.BASELINE);
    try (AnyPlan baseline = matrix.tune(csr)) {
      long nanos =
          Math.clamp(
              matrix.real().nonzeros() * ROUND_NANOS_PER_NONZERO,
              LEAST_ROUND_NANOS,
              MOST_ROUND_NANOS);
      for (int round = 0; round < ROUNDS; round++) {
        plain = Math.min(plain, bestSeconds(baseline, x, y, nanos));
        tuned = Math.min(tuned, bestSeconds(plan, x, y, nanos));
      }
    }
    return new Timings(tuneSeconds, tuned, plain);
  }

  /** Times batches that the clock resolves, for one round, and returns the best. */
  private static double bestSeconds(AnyPlan plan, double[] x, double[] y, long roundNanos) {
    double best = Double.POSITIVE_INFINITY;
    long roundStart = System.nanoTime();
    for (int calls = 1; System.nanoTime() - roundStart < roundNanos || best > Double.MAX_VALUE; ) {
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

  /** Returns the calls after which tuning has paid for itself, or infinity. */
  double breakEvenCalls() {
    return multiplySeconds < baselineSeconds
        ? Math.ceil(tuneSeconds / (baselineSeconds - multiplySeconds))
        : Double.POSITIVE_INFINITY;
  }

  String describe(AnyMatrix matrix, AnyPlan plan) {
    return String.format(
        Locale.ROOT,
        """
        matrix:     %,d x %,d, %,d %s
        %s
        tuning:     %s
        multiply:   %s, %.2f GFLOP/s; %.2f times the prediction
        plain CSR:  %s
        speed-up:   %.2fx
        break-even: %s\
        """,
        matrix.real().rows(),
        matrix.real().cols(),
        matrix.real().nonzeros(),
        matrix.parts() == 1 ? "nonzeros" : "complex nonzeros",
        plan.explanation(),
        duration(tuneSeconds),
        duration(multiplySeconds),
        1e-9 * matrix.flops() / multiplySeconds,
        multiplySeconds / plan.explanation().predictedSeconds(),
        duration(baselineSeconds),
        baselineSeconds / multiplySeconds,
        Double.isFinite(breakEvenCalls())
            ? String.format(
                Locale.ROOT, "%,.0f calls, with the start-up of a new JVM", breakEvenCalls())
            : "never: plain CSR is as fast");
  }

  static String duration(double seconds) {
    return seconds < 1e-3
        ? String.format(Locale.ROOT, "%.2f us", seconds * 1e6)
        : String.format(Locale.ROOT, "%.2f ms", seconds * 1e3);
  }
}
