package org.sparsetune.internal.tune;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.csr.CsrStrategy;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Symptom;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.AnyCsr;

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

  /**
   * The class is stable once so many rounds in a row have changed neither it nor, much, a ratio.
   */
  private static final int STEADY_ROUNDS = 3;

  private static final double STEADY_CHANGE = 0.02;
  private static final int MAX_ROUNDS = 30;

  /** A small matrix runs for this long at a time, so that the branch predictor learns it. */
  private static final double TURN_SECONDS = 1e-3;

  private record Ratio(String name, String wording) implements Symptom {}

  /** Times the variants in turns, and keeps the best time of each, until the class is stable. */
  public static Profile measure(AnyCsr matrix, Target target, Kernels kernels) {
    if (kernels.kind() != Kernels.Kind.NATIVE) {
      throw new UnsupportedOperationException(
          "the profiler times the native kernels, but the back end is " + kernels.kind());
    }
    Function<Strategy, EncodedMatrix> build =
        strategy -> EncodedMatrix.encode(matrix, new Recipe(strategy, target), kernels);
    try (EncodedMatrix plain = build.apply(CsrStrategy.PLAIN);
        EncodedMatrix zeros = build.apply(CsrStrategy.PLAIN.withZeroColumns());
        EncodedMatrix wide = build.apply(CsrStrategy.PLAIN.withIndexCode(IndexCode.I64))) {
      return measure(new Trial(matrix, kernels.precision()), List.of(plain, zeros, wide));
    }
  }

  private static Profile measure(Trial trial, List<EncodedMatrix> variants) {
    EncodedMatrix plain = variants.getFirst();
    int batches = (int) Math.clamp(TURN_SECONDS / trial.seconds(plain, 1), 1, 12);
    double[] best = new double[variants.size()];
    double[] shares = new double[plain.tasks().threads()];
    Arrays.fill(best, Double.POSITIVE_INFINITY);
    Arrays.fill(shares, Double.POSITIVE_INFINITY);
    Profile last = new Profile(0, 0, 0);
    for (int round = 0, steady = 0; round < MAX_ROUNDS && steady < STEADY_ROUNDS; round++) {
      double[] latest = trial.shareSeconds(plain, batches);
      Arrays.setAll(shares, i -> Math.min(shares[i], latest[i]));
      Arrays.setAll(best, i -> Math.min(best[i], trial.seconds(variants.get(i), batches + 1)));
      DoubleSummaryStatistics threads = Arrays.stream(shares).summaryStatistics();
      Profile next =
          new Profile(
              best[0] / best[1], best[2] / best[0], threads.getMax() / threads.getAverage());
      steady = next.isLike(last) ? steady + 1 : 0;
      last = next;
    }
    return last;
  }

  private boolean isLike(Profile other) {
    return bottleneck() == other.bottleneck()
        && Math.abs(noxmiss - other.noxmiss) < STEADY_CHANGE * noxmiss
        && Math.abs(inflate - other.inflate) < STEADY_CHANGE * inflate
        && Math.abs(balance - other.balance) < STEADY_CHANGE * balance;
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

  Diagnosis diagnosis() {
    Map<Symptom, Double> ratios = new LinkedHashMap<>();
    ratios.put(new Ratio("noxmiss", "measured %s times as fast without misses on x"), noxmiss);
    ratios.put(new Ratio("inflate", "%s times as slow with 64-bit indices"), inflate);
    ratios.put(new Ratio("balance", "the slowest thread takes %s times the mean"), balance);
    return new Diagnosis(bottleneck(), ratios);
  }
}
