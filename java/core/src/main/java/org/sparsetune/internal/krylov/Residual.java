package org.sparsetune.internal.krylov;

/**
 * The size of r = b - A x.
 *
 * @param plain ‖r‖
 * @param scaled ‖W r‖, where W brings each row's norm up to the largest
 * @param normal for least squares ‖C Aᵀ r‖, where C divides each column by its norm; else infinite
 */
record Residual(double plain, double scaled, double normal) {
  static final Residual UNKNOWN = new Residual(Double.NaN, Double.NaN);

  Residual(double plain, double scaled) {
    this(plain, scaled, Double.POSITIVE_INFINITY);
  }

  Residual times(double factor) {
    return new Residual(plain * factor, scaled * factor);
  }

  Residual withNormal(double norm) {
    return new Residual(plain, scaled, norm);
  }

  /** Returns the larger of the shares that it is of another in the first two measures. */
  double shareOf(Residual whole) {
    return Math.max(plain / whole.plain, scaled / whole.scaled);
  }
}
