package org.sparsetune.solver;

import java.util.concurrent.atomic.AtomicLong;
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

  /** The extremes of a vector's magnitudes, and a hash of all its bits. */
  private record Survey(double least, double largest, long hash) {}

  private boolean known;
  private long firstProbeHash;
  private double largest = 1;
  private double spread = 1;
  private double[] weights = {};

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
    Survey survey = survey(vectors, norms);
    if (known && survey.hash == firstProbeHash) {
      return;
    }
    known = false;
    firstProbeHash = survey.hash;
    for (int k = 1; k < Probes.MOST && survey.largest > ALIKE * survey.least; k++) {
      Probes.fill(vectors, k, probe);
      multiply.accept(probe, product);
      Probes.keepLarger(vectors, product, norms);
      survey = survey(vectors, norms);
    }
    largest = survey.largest == 0 ? 1 : survey.largest;
    spread = survey.largest > ALIKE * survey.least ? weigh(norms) : 1;
    known = true;
  }

  private static Survey survey(Vectors vectors, double[] x) {
    // Without their signs, doubles sort as their bits do, with NaN last.
    AtomicLong least = new AtomicLong(Long.MAX_VALUE);
    AtomicLong largest = new AtomicLong();
    AtomicLong hash = new AtomicLong();
    vectors.passes.run(
        x.length,
        (from, to) -> {
          long low = Long.MAX_VALUE;
          long high = 0;
          long sum = 0;
          for (int i = from; i < to; i++) {
            long bits = Double.doubleToRawLongBits(x[i]) & Long.MAX_VALUE;
            low = Math.min(low, bits);
            high = Math.max(high, bits);
            sum += Probes.hash(bits ^ (bits >>> Integer.SIZE));
          }
          least.accumulateAndGet(low, Math::min);
          largest.accumulateAndGet(high, Math::max);
          hash.addAndGet(sum);
          return 0;
        });
    return new Survey(
        Double.longBitsToDouble(least.get()), Double.longBitsToDouble(largest.get()), hash.get());
  }

  /** Sets the weights, 1 for an empty row, and returns the largest. */
  private double weigh(double[] norms) {
    if (weights.length != norms.length) {
      weights = new double[norms.length];
    }
    double most = 1;
    for (int i = 0; i < norms.length; i++) {
      weights[i] = norms[i] == 0 ? 1 : Math.min(largest / norms[i], LARGEST_WEIGHT);
      most = Math.max(most, weights[i]);
    }
    return most;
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
