package org.sparsetune.internal.direct.front;

import org.sparsetune.internal.direct.kernel.PivotBlock;
import org.sparsetune.internal.order.Ints;

/** Counts the pivots by sign and size, and marks the fronts whose pivots are plain. */
final class PivotCensus {
  /** The numbers of the zero pivots. */
  final Ints zeros = new Ints(0);

  /** How many are small but not zero. */
  int small;

  int negative;
  int largeNegative;
  boolean hasOverflowed;

  private PivotCensus() {}

  static PivotCensus of(FrontTree factors) {
    PivotCensus census = new PivotCensus();
    long eliminated = 0;
    for (Front front : factors.fronts) {
      census.count(front, factors.tree.sides == 1);
      eliminated += front.eliminated;
    }
    census.hasOverflowed |= eliminated < factors.unknowns - factors.kept;
    return census;
  }

  private void count(Front front, boolean isSymmetric) {
    front.isPlain = true;
    for (int j = 0; j != front.eliminated; j++) {
      double pivot = front.pivots.values[j];
      hasOverflowed |= !Double.isFinite(pivot);
      if (pivot < PivotBlock.SMALL_PIVOT) {
        front.isPlain &= pivot > 0 || (pivot < 0 && !isSymmetric);
        negative += pivot < 0 ? 1 : 0;
        if (pivot == 0) {
          zeros.add(front.firstPivot + j);
        } else if (pivot > -PivotBlock.SMALL_PIVOT) {
          small++;
        } else {
          largeNegative++;
        }
      }
    }
  }
}
