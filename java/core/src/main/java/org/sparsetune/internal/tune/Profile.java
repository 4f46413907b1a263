package org.sparsetune.internal.tune;

import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.csr.CsrStrategy;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/**
 * The profiling classifier of Elafrou, Goumas and Koziris: how plain CSR's time changes in three
 * variants.
 *
 * @param noxmiss the speed-up when every column is 0
 * @param inflate the slow-down with 64-bit indices
 * @param balance the slowest thread's time over the mean
 */
public record Profile(double noxmiss, double inflate, double balance) {
  /**
   * The strictest, since no real remedy removes every miss, and zero columns also save reading x at
   * all.
   */
  static final double NOXMISS_THRESHOLD = 1.4;

  static final double INFLATE_THRESHOLD = 1.12;
  static final double BALANCE_THRESHOLD = 1.2;

  private static final int ROUNDS = 3;

  /** Enough for the branch predictor to learn a small matrix. */
  private static final int BATCHES = 8;

  /** Measures a matrix. */
  public static Profile measure(Csr matrix, Target target, Kernels kernels) {
    if (kernels.kind() != Kernels.Kind.NATIVE) {
      throw new UnsupportedOperationException(
          "the profiler times the native kernels, but the back end is " + kernels.kind());
    }
    Trial trial = new Trial(matrix, kernels.precision());
    Function<Strategy, EncodedMatrix> build =
        strategy -> EncodedMatrix.encode(matrix, new Recipe(strategy, target), kernels);

    try (EncodedMatrix plain = build.apply(CsrStrategy.PLAIN)) {
      ToDoubleFunction<Strategy> slowDown =
          strategy -> {
            try (EncodedMatrix variant = build.apply(strategy)) {
              return trial.ratio(variant, plain, ROUNDS, BATCHES);
            }
          };
      DoubleSummaryStatistics shares =
          Arrays.stream(trial.shareSeconds(plain, ROUNDS * BATCHES)).summaryStatistics();
      return new Profile(
          1 / slowDown.applyAsDouble(CsrStrategy.PLAIN.withZeroColumns()),
          slowDown.applyAsDouble(CsrStrategy.PLAIN.withIndexCode(IndexCode.I64)),
          shares.getMax() / shares.getAverage());
    }
  }

  /** Returns the class of the highest ratio that is over its threshold. */
  public BottleneckClass bottleneck() {
    double latency = noxmiss > NOXMISS_THRESHOLD ? noxmiss : 0;
    double bandwidth = inflate > INFLATE_THRESHOLD ? inflate : 0;
    double imbalance = balance > BALANCE_THRESHOLD ? balance : 0;
    double highest = Math.max(latency, Math.max(bandwidth, imbalance));
    if (highest == 0) {
      return BottleneckClass.COMPUTE;
    }
    if (highest == latency) {
      return BottleneckClass.LATENCY;
    }
    return highest == bandwidth ? BottleneckClass.BANDWIDTH : BottleneckClass.IMBALANCE;
  }

  Map<String, Double> ratios() {
    return Collections.unmodifiableMap(
        new TreeMap<>(Map.of("noxmiss", noxmiss, "inflate", inflate, "balance", balance)));
  }

  String evidence() {
    return String.format(
        Locale.ROOT,
        "measured noxmiss %.2f, inflate %.2f, balance %.2f",
        noxmiss,
        inflate,
        balance);
  }
}
