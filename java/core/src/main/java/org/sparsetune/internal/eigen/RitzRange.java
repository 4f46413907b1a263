package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.ShiftTuning.TUNING;

/**
 * Where some of the wanted eigenvalues seem to lie.
 *
 * @param lowest the lowest of their Ritz values, which is never below its eigenvalue
 * @param highest the highest Ritz value that is kept
 * @param error about how far the lowest can be from an eigenvalue
 * @param rounding the part of that error which no iteration removes
 */
record RitzRange(double lowest, double highest, double error, double rounding) {

  /** Each new multigrid must be so many times closer, so that only a few are ever built. */
  private static final double CLOSER = 4;

  private double margin() {
    return Math.max(TUNING.margin() * (highest - lowest), rounding);
  }

  /** Returns a shift just below the eigenvalues, which are believed to be above some bound. */
  double shift(double bound) {
    return Math.max(bound, lowest - error) - margin();
  }

  /** Returns whether an eigenvalue is known to lie well below a shift. */
  boolean isBelow(double shift) {
    return lowest < shift - margin();
  }

  /** Returns whether the next shift is far better than the last. */
  boolean prefers(double next, double last) {
    return isBelow(last) || highest - last > CLOSER * (highest - next);
  }
}
