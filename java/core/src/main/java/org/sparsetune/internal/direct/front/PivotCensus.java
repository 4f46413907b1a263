package org.sparsetune.internal.direct.front;

import java.util.stream.IntStream;
import org.sparsetune.internal.direct.kernel.PivotBlock;

/** Counts the pivots by sign and size, and marks the fronts whose pivots are plain. */
final class PivotCensus {
  private final IntStream.Builder zeros = IntStream.builder();
  private int small;
  private int negative;
  private int largeNegative;

  private PivotCensus() {}

  /**
   * Takes the census.
   *
   * @throws ArithmeticException if the elimination has overflowed
   */
  static PivotCensus of(FrontTree factors) {
    PivotCensus census = new PivotCensus();
    long eliminated = 0;
    for (Front front : factors.fronts) {
      census.count(front, factors.tree.sides == 1);
      eliminated += front.eliminated;
    }
    if (eliminated < factors.unknowns - factors.kept) {
      throw overflow();
    }
    return census;
  }

  private void count(Front front, boolean isSymmetric) {
    front.isPlain = true;
    for (int j = 0; j < front.eliminated; j++) {
      double pivot = front.pivots[j];
      if (!Double.isFinite(pivot)) {
        throw overflow();
      }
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

  private static ArithmeticException overflow() {
    return new ArithmeticException("the factors' entries have grown beyond the range of a double");
  }

  /** Returns how many are small but not zero. */
  int small() {
    return small;
  }

  int negative() {
    return negative;
  }

  int largeNegative() {
    return largeNegative;
  }

  /** Returns the numbers of the zero pivots. It may be called once. */
  int[] zeros() {
    return zeros.build().toArray();
  }
}
