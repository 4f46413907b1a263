package org.sparsetune.internal.eigen;

/**
 * Where the wanted eigenvalues seem to lie.
 *
 * @param lowest the lowest Ritz value, which is never below the lowest eigenvalue
 * @param highest the highest Ritz value that is kept
 * @param error about how far the lowest Ritz value can be from an eigenvalue
 * @param rounding the part of that error which no iteration removes
 */
public record Estimate(double lowest, double highest, double error, double rounding) {
  /**
   * A shift lies this share of the wanted range below it, so the shifted matrix is not singular.
   */
  private static final double MARGIN = 0.01;

  public double margin() {
    return Math.max(MARGIN * (highest - lowest), rounding);
  }

  /** Returns whether an eigenvalue is known to lie well below a shift. */
  public boolean isBelow(double shift) {
    return lowest < shift - margin();
  }
}
