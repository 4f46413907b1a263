package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

import java.util.SplittableRandom;
import org.sparsetune.internal.direct.front.FrontSubstitution.Visitor;
import org.sparsetune.internal.direct.kernel.Trapezoid;

/**
 * Sets the pivots to zero that rounding alone explains. Their size does not tell: the last pivot of
 * a long beam is smaller than that of a large floating grid.
 *
 * <p>Rounding changes entry (i, j) by about ε times the norms of row i of L and column j of U. It
 * changes a pivot by the sum of these, weighted by the unknowns that move with it. A forward
 * substitution with random vectors of those norms estimates that sum for all pivots at once.
 */
final class PivotNoise {
  /** Noise has reached 3 ε, and the lowest mode of a beam of 2,000 elements is at 140 ε. */
  private static final double MAX_NOISE = 16 * Math.ulp(1.0);

  private PivotNoise() {}

  /**
   * Returns the size of the largest that it found, or 0.
   *
   * @param isSemidefinite whether only small pivots are negative, so that all rows have norms near
   *     1
   */
  static double zeroNoise(FrontTree factors, boolean isSemidefinite) {
    FrontSubstitution substitution = new FrontSubstitution(factors, STRIP);
    int step = STRIP * factors.type.planes;
    double[][] gains = new double[factors.tree.sides][factors.unknowns];
    for (int side = 0; side < gains.length; side++) {
      int own = side;
      Visitor noise = (index, w) -> addNoise(factors.fronts[index], own, isSemidefinite, index, w);
      substitution.forward(side, Visitor.NONE, noise, false);
      for (int at = 0; at < substitution.middle.length; at++) {
        gains[side][at / step] += substitution.middle[at] * substitution.middle[at] / STRIP;
      }
    }
    double largest = 0;
    for (Front front : factors.fronts) {
      for (int j = 0; j < front.eliminated; j++) {
        int pivot = front.firstPivot + j;
        double gain = Math.sqrt(gains[0][pivot] * gains[gains.length - 1][pivot]);
        if (!(gain * MAX_NOISE < 1)) {
          largest = Math.max(largest, Math.abs(front.pivots.values[j]));
          front.pivots.values[j] = 0;
        }
      }
    }
    return largest;
  }

  private static void addNoise(Front front, int side, boolean isUnit, int seed, double[] w) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] squares = isUnit ? null : rowSquares(front, front.side(side));
    for (int i = 0; i < (squares == null ? front.eliminated : front.size); i++) {
      // Uniform numbers up to this bound have the row's variance.
      double bound =
          Math.sqrt(3 * (squares == null ? 1 : squares[i] + (i < front.eliminated ? 1 : 0)));
      for (int lane = 0; lane < STRIP; lane++) {
        w[i * STRIP * front.lower.planes() + lane] += bound * random.nextDouble(-1, 1);
      }
    }
  }

  private static double[] rowSquares(Front front, Trapezoid factor) {
    double[] squares = new double[Trapezoid.stripEnd(front.size)];
    int step = STRIP * factor.planes();
    double[] strip = new double[front.eliminated * step];
    for (int top = 0; top < front.size; top += STRIP) {
      int columns = Math.min(front.eliminated, top + STRIP);
      factor.read(top, 0, columns, strip, 0);
      for (int at = 0; at < columns * step; at++) {
        int row = top + at % STRIP;
        squares[row] += at / step < row ? strip[at] * strip[at] : 0;
      }
    }
    return squares;
  }
}
