package org.sparsetune.solver;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The estimated norms of an operator's rows, or through its transpose of its columns, as weights
 * that make them equal: w[i] = largest norm / norm of row i.
 *
 * <p>Probing ends as soon as the norms prove alike, which for a dominant diagonal is after one
 * product. There are then no weights, and the rest of the solve pays nothing.
 */
final class Scaling {
  /** Norms within this factor of each other count as equal, since the estimates are no better. */
  private static final double ALIKE = 8;

  /** Norms further apart than this slow a method more than the estimates' noise would. */
  private static final double FAR_APART = 1e3;

  private static final double LARGEST_WEIGHT = 1e150;

  private record Extremes(double least, double largest) {
    boolean differ() {
      return largest > ALIKE * least;
    }
  }

  private int counted = Integer.MAX_VALUE;
  private boolean known;
  private long firstFingerprint;
  private double largest = 1;
  private double spread = 1;
  private double[] weights = {};

  /** Gives all later rows the weight 1, whatever their norms. */
  void countOnly(int firstRows) {
    counted = firstRows;
  }

  /** Has the next estimate start afresh. */
  void forget() {
    known = false;
  }

  /** Forgets, and lets go of the weights. */
  void clear() {
    forget();
    weights = new double[0];
  }

  /**
   * Brings the estimate up to date. If the first probe gives the bits that it gave last time, the
   * operator has not changed. The three vectors are overwritten.
   */
  void estimate(
      Run run,
      BiConsumer<double[], double[]> multiply,
      double[] probe,
      double[] product,
      double[] norms) {
    if (known && run.operator.isImmutable()) {
      return;
    }
    Vectors vectors = run.vectors;
    Probes.fill(vectors, 0, probe);
    multiply.accept(probe, norms);
    // An operator that cannot change needs no fingerprint.
    long fingerprint = run.operator.isImmutable() ? 0 : fingerprint(vectors, norms);
    if (known && fingerprint == firstFingerprint) {
      return;
    }
    known = false;
    firstFingerprint = fingerprint;
    Extremes extremes = keepLarger(vectors, norms, norms);
    for (int k = 1; k < Probes.MOST && extremes.differ(); k++) {
      Probes.fill(vectors, k, probe);
      multiply.accept(probe, product);
      extremes = keepLarger(vectors, product, norms);
    }
    largest = extremes.largest == 0 ? 1 : extremes.largest;
    spread = extremes.differ() ? weigh(norms) : 1;
    known = true;
  }

  /** Returns a hash of all the bits of x. */
  private static long fingerprint(Vectors vectors, double[] x) {
    AtomicLong hash = new AtomicLong();
    vectors.passes.run(
        x.length,
        (from, to) -> {
          long sum = 0;
          for (int i = from; i < to; i++) {
            long bits = Double.doubleToRawLongBits(x[i]);
            sum += bits ^ (bits >>> 29);
          }
          hash.addAndGet(sum);
          return 0;
        });
    return hash.get();
  }

  /** Raises each norm to the product's magnitude, and returns the extremes of the norms. */
  private Extremes keepLarger(Vectors vectors, double[] product, double[] norms) {
    DoubleAccumulator least = new DoubleAccumulator(Math::min, Double.POSITIVE_INFINITY);
    DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
    vectors.passes.run(
        Math.min(norms.length, counted),
        (from, to) -> {
          Probes.keepLarger(product, norms, from, to);
          double low = Double.POSITIVE_INFINITY;
          double high = 0;
          for (int i = from; i < to; i++) {
            low = Math.min(low, norms[i]);
            high = Math.max(high, norms[i]);
          }
          least.accumulate(low);
          largest.accumulate(high);
          return 0;
        });
    return new Extremes(least.get(), largest.get());
  }

  /** Sets the weights, 1 for an empty row, and returns the largest. */
  private double weigh(double[] norms) {
    if (weights.length != norms.length) {
      weights = new double[norms.length];
    }
    double most = 1;
    for (int i = 0; i < norms.length; i++) {
      weights[i] = i < counted ? weightOf(norms[i]) : 1;
      most = Math.max(most, weights[i]);
    }
    return most;
  }

  double weightOf(double norm) {
    return norm == 0 ? 1 : Math.min(largest / norm, LARGEST_WEIGHT);
  }

  /** Returns the largest norm, which is not finite if an entry of the operator is not. */
  double largest() {
    return largest;
  }

  /** Returns the weights, or null if the norms are alike. */
  double @Nullable [] weights() {
    return spread > ALIKE ? weights : null;
  }

  /** Returns the weights if the norms are so far apart that a method should divide by them. */
  double @Nullable [] weightsIfFarApart() {
    return spread > FAR_APART ? weights : null;
  }
}
