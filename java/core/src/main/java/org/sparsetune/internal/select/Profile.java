package org.sparsetune.internal.select;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.sparsetune.Backend;
import org.sparsetune.Bottleneck;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.encode.Strategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.hardware.Stopwatch;
import org.sparsetune.internal.matrix.CsrStorage;

/**
 * The profiling classifier of Elafrou, Goumas and Koziris: how plain CSR's time changes in three
 * variants.
 *
 * @param noxmiss the speed-up when every column is 0
 * @param inflate the slow-down with 64-bit indices
 * @param balance the slowest thread's time over the mean
 */
public record Profile(double noxmiss, double inflate, double balance) {
  /** The strictest, since no real remedy removes every miss. */
  static final double NOXMISS_THRESHOLD = 1.4;

  static final double INFLATE_THRESHOLD = 1.12;
  static final double BALANCE_THRESHOLD = 1.2;

  private static final int BATCHES = 7;

  /** Measures a matrix. */
  public static Profile measure(CsrStorage matrix, Target target, Engine engine) {
    if (engine.backend() != Backend.NATIVE) {
      throw new UnsupportedOperationException(
          "the profiler times the native kernels, but the back end is " + engine.backend());
    }
    double[] x = new double[matrix.cols()];
    double[] y = new double[matrix.rows()];
    Arrays.fill(x, 1);
    Function<Strategy, Executable> build =
        strategy -> new Executable(matrix, new Recipe(strategy, Schedule.CREW, target), engine);
    ToDoubleFunction<Executable> time =
        csr -> Stopwatch.best(BATCHES, () -> csr.multiply(1, x, 0, 0, y, 0));
    try (Executable plain = build.apply(CsrStrategy.PLAIN)) {
      ToDoubleFunction<Strategy> slowDown =
          strategy -> {
            try (Executable variant = build.apply(strategy)) {
              // Plain CSR is timed on both sides, so that a drifting clock rate cancels.
              double before = time.applyAsDouble(plain);
              return time.applyAsDouble(variant) / Math.min(before, time.applyAsDouble(plain));
            }
          };
      DoubleSummaryStatistics shares =
          Arrays.stream(plain.shareSeconds(x, y, BATCHES)).summaryStatistics();
      return new Profile(
          1 / slowDown.applyAsDouble(CsrStrategy.PLAIN.withZeroColumns()),
          slowDown.applyAsDouble(CsrStrategy.PLAIN.withIndexCode(IndexCode.I64)),
          shares.getMax() / shares.getAverage());
    }
  }

  /** Returns the class of the highest ratio that is over its threshold. */
  public Bottleneck bottleneck() {
    double latency = noxmiss > NOXMISS_THRESHOLD ? noxmiss : 0;
    double bandwidth = inflate > INFLATE_THRESHOLD ? inflate : 0;
    double imbalance = balance > BALANCE_THRESHOLD ? balance : 0;
    double highest = Math.max(latency, Math.max(bandwidth, imbalance));
    if (highest == 0) {
      return Bottleneck.COMPUTE;
    }
    if (highest == latency) {
      return Bottleneck.LATENCY;
    }
    return highest == bandwidth ? Bottleneck.BANDWIDTH : Bottleneck.IMBALANCE;
  }

  /** Returns the published remedy for a class. */
  public static Recipe remedy(Bottleneck bottleneck, Target target) {
    CsrStrategy plain = CsrStrategy.PLAIN;
    return switch (bottleneck) {
      case LATENCY -> new Recipe(plain.withPrefetch(), Schedule.STATIC, target);
      case BANDWIDTH -> new Recipe(plain.withIndexCode(IndexCode.DELTA8), Schedule.STATIC, target);
      case IMBALANCE -> new Recipe(plain.inChunks(), Schedule.DYNAMIC, target);
      case COMPUTE ->
          new Recipe(target.ordered() ? plain : plain.withUnroll(), Schedule.STATIC, target);
    };
  }

  public Selection selection(Target target) {
    String evidence =
        String.format(
            Locale.ROOT,
            "measured noxmiss %.2f, inflate %.2f, balance %.2f",
            noxmiss,
            inflate,
            balance);
    return new Selection(bottleneck(), evidence, remedy(bottleneck(), target));
  }
}
