package org.sparsetune.internal.eigen;

import java.util.Arrays;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.order.Ints;

/**
 * The eigenvalues that a caller asks for: of those from low to high, so many that lie nearest to a
 * centre. The smallest values are those nearest to minus infinity.
 */
public record Wanted(double low, double high, double centre, int count) {
  /** The count of a band. */
  private static final int ALL = Integer.MAX_VALUE;

  private static final double INFINITY = Double.POSITIVE_INFINITY;

  public static Wanted smallest(int count) {
    return new Wanted(-INFINITY, INFINITY, -INFINITY, count);
  }

  public static Wanted largest(int count) {
    return new Wanted(-INFINITY, INFINITY, INFINITY, count);
  }

  public static Wanted smallestPositive(int count) {
    return new Wanted(0, INFINITY, 0, count);
  }

  public static Wanted nearest(double shift, int count) {
    if (!Double.isFinite(shift)) {
      throw new IllegalArgumentException("the shift must be finite, but is " + shift);
    }
    return new Wanted(-INFINITY, INFINITY, shift, count);
  }

  public static Wanted between(double low, double high) {
    if (!(low <= high)) {
      throw new IllegalArgumentException(
          "a band runs from its low end to its high end, but they are %s and %s"
              .formatted(low, high));
    }
    return new Wanted(low, high, low, ALL);
  }

  boolean isBand() {
    return count == ALL && centre == low;
  }

  /** Returns whether the values lie at one end of the spectrum. */
  boolean isEnd() {
    return !isBand() && Double.isInfinite(centre);
  }

  /** Returns the sign of the matrix whose smallest values are those at this end. */
  int sign() {
    return isEnd() && centre > 0 ? -1 : 1;
  }

  Wanted withCount(int next) {
    return isBand() ? this : new Wanted(low, high, centre, next);
  }

  /** Returns the same request for a problem's scaled matrices, without its infinite values. */
  Wanted scaledFor(Problem problem) {
    double far = problem.horizon();
    if (isEnd()) {
      return new Wanted(-far, far, -INFINITY, count);
    }
    return new Wanted(
        Math.clamp(problem.scaled(low), -far, far),
        Math.clamp(problem.scaled(high), -far, far),
        Math.clamp(problem.scaled(centre), -far, far),
        count);
  }

  /** Returns a number that grows with a value's distance from the centre. */
  double distance(double value) {
    return Double.isInfinite(centre)
        ? (centre < 0 ? value : -value)
        : centre == low ? value : Math.abs(value - centre);
  }

  /** Returns the places of the wanted ones among some values, the nearest first. */
  int[] choose(double[] values) {
    int[] places = Ints.ascending(values.length);
    int[] inside =
        DenseMatrices.where(
            DenseMatrices.ascending(DenseMatrices.mapped(places, j -> distance(values[j]))),
            j -> isBand() || (values[j] >= low && values[j] <= high));
    return Arrays.copyOf(inside, Math.min(count, inside.length));
  }
}
