package org.sparsetune.internal.auto;

import java.util.Arrays;

/** Foretells how many iterations a solve still needs, from the pace of the latter half so far. */
final class IterationForecast {
  /** The first few iterations say little of the later ones. */
  private static final int MIN_ITERATIONS = 8;

  private final double goal;

  /** After each iteration, the logarithm of the least residual so far. */
  private double[] least = new double[2 * MIN_ITERATIONS];

  private int count;

  IterationForecast(double tolerance) {
    goal = StrictMath.log(Math.max(tolerance, Math.ulp(1.0)));
  }

  /** Returns the iterations that are left if the pace stays, which may be infinitely many. */
  double iterationsAtPace() {
    int half = count / 2;
    if (half == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double pace = (least[half - 1] - least[count - 1]) / (count - half);
    double left = least[count - 1] - goal;
    return left <= 0 ? 0 : left / pace;
  }

  /** Hears of an iteration, and returns those that are left, or 0 if it is too soon to say. */
  double iterationsAfter(double residual) {
    least = count < least.length ? least : Arrays.copyOf(least, 2 * count);
    double now = StrictMath.log(residual);
    least[count] = count > 0 && !(now < least[count - 1]) ? least[count - 1] : now;
    if (++count < MIN_ITERATIONS) {
      return 0;
    }
    // A method can stall for a while, or go on under the tolerance to bound its error.
    return Math.clamp(iterationsAtPace(), count / 4.0, 30.0 * count);
  }
}
