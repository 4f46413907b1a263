package org.sparsetune.internal.eigen;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The counts of eigenvalues below some shifts, and the gaps between them that still lack values.
 */
final class PivotCounts {
  /** The stretch between two counted shifts, and how many of its values have not been found. */
  record Gap(double low, double high, long missing) {
    boolean holds(double value) {
      return low <= value && value <= high;
    }
  }

  private final TreeMap<Double, Long> below = new TreeMap<>();

  /** The counts at the ends are exact for a definite mass, and else only bounds. */
  PivotCounts(Problem problem) {
    long rows = problem.blocks().rows();
    below.put(Double.NEGATIVE_INFINITY, problem.isBuckling() ? -rows : 0);
    below.put(Double.POSITIVE_INFINITY, rows);
  }

  void put(double shift, int count) {
    below.put(shift + 0.0, (long) count);
  }

  /**
   * Returns, in ascending order, the gaps that reach into an open interval and do not hold as many
   * pairs as were counted. A shift that is too close to a pair is passed over.
   */
  List<Gap> gapsIn(double low, double high, List<LockedPairs.Pair> pairs) {
    List<Gap> gaps = new ArrayList<>();
    double from = Double.NEGATIVE_INFINITY;
    long unfoundBefore = below.firstEntry().getValue();
    for (Map.Entry<Double, Long> entry : below.tailMap(from, false).entrySet()) {
      double to = entry.getKey();
      long unfound = entry.getValue();
      boolean isClear = true;
      for (LockedPairs.Pair pair : pairs) {
        isClear &= Math.abs(pair.value() - to) > pair.clearance();
        unfound -= pair.value() < to ? 1 : 0;
      }
      if (isClear) {
        if (unfound != unfoundBefore && Math.max(from, low) < Math.min(to, high)) {
          gaps.add(new Gap(from, to, unfound - unfoundBefore));
        }
        from = to;
        unfoundBefore = unfound;
      }
    }
    return gaps;
  }
}
