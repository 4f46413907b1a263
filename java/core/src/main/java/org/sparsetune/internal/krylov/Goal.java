package org.sparsetune.internal.krylov;

/** What a {@link Run} works towards. */
interface Goal {
  /** Some ulps, with room for long rows and for sizes that were only estimated. */
  double ROUNDING = 64 * Math.ulp(1.0);

  /** Returns whether a residual is small enough with a margin, which is at most 1. */
  boolean isReached(Residual residual, double margin);

  /** Returns whether the true residual of x is, or what is left of it without its rounding. */
  default boolean accepts(Residual residual) {
    return isReached(residual, 1);
  }

  /** Returns the share of a row's terms up to which its residual is left out as rounding. */
  default double rounding() {
    return ROUNDING;
  }

  /** Returns the share of the whole residual at which the stages of the run's trend begin. */
  default double firstMark() {
    return 0;
  }

  /** Returns the factor by which the residual falls in each stage. */
  default double fall() {
    return 10;
  }

  /** Hears that the run's {@link Trend} has measured x, whose residual is given. */
  default void afterStage(Residual residual) {}
}
