package org.sparsetune.internal.krylov;

/**
 * Watches how far x moves while the residual falls from one mark to the next. That move over the
 * residual at the first mark is the method's own view of the norm of the inverse.
 */
final class Trend {
  private final LinearSystem system;
  private final double[] x;
  private final double[] earlier;
  private final double fall;
  private double level;

  /** The residual at which the present stage ends. */
  double mark;

  /** That of x when the last stage ended. */
  Size size;

  Size gain = Size.ZERO;

  /**
   * The same without the stages that began at rounding or made x grow, as a drift along a null
   * vector does.
   */
  Size gainWithoutDrift = Size.ZERO;

  /** Takes the residual at which to begin stages, and the factor by which it falls in each. */
  Trend(LinearSystem system, double[] x, double[] scratch, double firstMark, double fall) {
    this.system = system;
    this.x = x;
    this.fall = fall;
    earlier = scratch;
    mark = firstMark;
    size = Size.ZERO;
  }

  /** Ends a stage, if one is under way, and begins the next at the present x. */
  void endStage(double residual) {
    Size before = size;
    size = system.sizeOf(x);
    if (level > 0) {
      system.vectors.combine(1, x, -1, earlier);
      Size ratio = system.sizeOf(earlier).times(1 / level);
      gain = gain.max(ratio);
      boolean isAboveRounding = level > system.rounding(before) * Goal.ROUNDING / Math.ulp(1.0);
      if (isAboveRounding && size.euclidean() <= 2 * before.euclidean()) {
        gainWithoutDrift = gainWithoutDrift.max(ratio);
      }
    }
    system.vectors.scale(1, x, earlier);
    lowerLevel(residual);
  }

  /** Hears that the method works on only this much of the residual that began the stage. */
  void lowerLevel(double residual) {
    level = residual;
    mark = Math.min(mark, residual / fall);
  }
}
