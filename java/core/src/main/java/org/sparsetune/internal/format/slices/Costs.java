package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.tile.Target;

/**
 * The prices by which a panel chooses its layouts, in units of one gathered entry. They are fixed
 * numbers, measured on Zen 3 and Zen 5, so a matrix gets the same layouts and bits on every run.
 */
final class Costs {
  /** A step that reads eight consecutive entries of x, which lie in two cache lines. */
  static final double CONSECUTIVE_STEP = 4;

  /** A step that reads one entry of x. */
  static final double BROADCAST_STEP = 3;

  /** Either step when its values come from far away, and only bytes count. */
  static final double STREAMED_STEP = 5;

  /** Storing one row's sum from a sorted slice. */
  static final double SCATTERED_ROW = 1.3;

  /** Adding to one row's sum from a sorted slice. */
  static final double ADDED_ROW = 2.5;

  /** Summing the lanes of a row that has a slice to itself. */
  static final double ROW_REDUCTION = 10;

  /** The extra for an entry of x that is in L2 and not in L1. */
  static final double L1_MISS = 1.5;

  /** The further extra when it is not in L2. */
  static final double L2_MISS = 4;

  private Costs() {}

  static double sharedStep(Target target, boolean consecutive) {
    if (!target.fewValues() && target.residence() != Target.Residence.PRIVATE_CACHE) {
      return STREAMED_STEP;
    }
    return consecutive ? CONSECUTIVE_STEP : BROADCAST_STEP;
  }

  /** Returns the share of lanes that must hold entries, for a plan to stay within CSR's size. */
  static double leastFill(Target target) {
    return target.fewValues() ? 0 : 0.66;
  }
}
