package org.sparsetune.internal.krylov;

import static org.sparsetune.internal.krylov.ConvergenceTuning.TUNING;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.order.Permutation;

/** The norms of an operator's rows or columns, as the weights that would make them equal. */
final class Norms {

  private static final double MAX_WEIGHT = 1e150;

  static final Norms EQUAL = new Norms(1, 1, null);

  /** It is not finite if an entry of the operator is not. */
  final double largest;

  /** The largest norm over each norm, and 1 for a norm of 0; or null if the norms are alike. */
  final double @Nullable [] weights;

  final double spread;

  private Norms(double largest, double spread, double @Nullable [] weights) {
    this.largest = largest;
    this.spread = spread;
    this.weights = weights;
  }

  /** Takes the array over. Only its first norms count, and all later ones get the weight 1. */
  static Norms of(double[] norms, int counted) {
    double least = Double.POSITIVE_INFINITY;
    double largest = 0;
    for (int i = 0; i < counted; i++) {
      least = norms[i] < least && norms[i] > 0 ? norms[i] : least;
      largest = Math.max(largest, norms[i]);
    }
    if (!(largest > TUNING.alike() * least)) {
      return new Norms(largest == 0 ? 1 : largest, 1, null);
    }
    for (int i = 0; i < norms.length; i++) {
      norms[i] = i >= counted || norms[i] == 0 ? 1 : Math.min(largest / norms[i], MAX_WEIGHT);
    }
    return new Norms(largest, largest / least, norms);
  }

  /** Returns the weights if a method should multiply by them. */
  double @Nullable [] weightsIfFarApart() {
    return spread > TUNING.farApart() ? weights : null;
  }

  /** Returns the inverses of the weights, or null. */
  double @Nullable [] shares() {
    return weights == null ? null : Arrays.stream(weights).map(weight -> 1 / weight).toArray();
  }

  Norms first(int count) {
    return weights == null ? this : new Norms(largest, spread, Arrays.copyOf(weights, count));
  }

  /** Returns the same for vectors in another numbering. */
  Norms in(@Nullable Permutation numbering, Vectors vectors) {
    if (weights == null || numbering == null) {
      return this;
    }
    double[] moved = new double[weights.length];
    numbering.toNew(weights, moved, vectors);
    return new Norms(largest, spread, moved);
  }
}
