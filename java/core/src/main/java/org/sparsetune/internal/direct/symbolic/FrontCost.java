package org.sparsetune.internal.direct.symbolic;

import org.sparsetune.internal.direct.kernel.Trapezoid;

/**
 * The nanoseconds that a front takes in a factorisation and a solve together, on a Zen 5 core.
 * Twice or half of any of the first three prices changes the time by under 10%.
 */
final class FrontCost {
  /** Merging may spend so many times a front's fixed cost on zeros. */
  static final double MAX_ZEROS_OVER_FIXED_COST = 2;

  private static final double PER_FRONT = 450;
  private static final double PER_STORED_ENTRY = 2;
  private static final double PER_CONTRIBUTED_ENTRY = 0.4;
  private static final double PER_FLOP = 0.012;

  private FrontCost() {}

  static double of(int pivots, int below) {
    return fixed(below) + ofColumns(pivots, below);
  }

  static double fixed(double below) {
    return PER_FRONT + PER_CONTRIBUTED_ENTRY * below * (below / 2 + Trapezoid.STRIP);
  }

  static double ofColumns(double k, double below) {
    return PER_STORED_ENTRY * k * (below + k / 2 + Trapezoid.STRIP)
        + PER_FLOP * k * (below * below + below * k + k * k / 3);
  }
}
