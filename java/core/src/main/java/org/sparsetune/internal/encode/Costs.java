package org.sparsetune.internal.encode;

/**
 * The prices by which a panel chooses its layouts, in units of one gathered entry. They are fixed
 * numbers, so a matrix gets the same layouts, and the same bits, on every run.
 */
final class Costs {
  /** A step that reads eight consecutive entries of x, which lie in two cache lines. */
  static final double CONSECUTIVE_STEP = Double.parseDouble(System.getProperty("k.step", "4"));

  /** A step that reads one entry of x. */
  static final double BROADCAST_STEP = Double.parseDouble(System.getProperty("k.bcast", "3"));

  /** Either step when its values come from far away, and only bytes count. */
  static final double STREAMED_STEP = Double.parseDouble(System.getProperty("k.streamed", "5.5"));

  /** Storing one row's sum from a sorted slice. */
  static final double SCATTERED_ROW = Double.parseDouble(System.getProperty("k.row", "1.3"));

  /** Adding to one row's sum from a sorted slice. */
  static final double ADDED_ROW = Double.parseDouble(System.getProperty("k.added", "2.5"));

  /** Summing the lanes of a row that has a slice to itself. */
  static final double ROW_REDUCTION = Double.parseDouble(System.getProperty("k.reduce", "10"));

  /** The extra for an entry of x that is in L2 and not in L1. */
  static final double L1_MISS = Double.parseDouble(System.getProperty("k.l1", "1.5"));

  /** The further extra when it is not in L2. */
  static final double L2_MISS = Double.parseDouble(System.getProperty("k.l2", "4"));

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
