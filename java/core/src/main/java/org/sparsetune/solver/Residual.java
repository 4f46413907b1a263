package org.sparsetune.solver;

/**
 * The size of r = b - A x in the two measures that must meet the tolerance.
 *
 * @param plain ‖r‖ / ‖b‖
 * @param scaled ‖W r‖ / ‖W b‖, where W divides each row by its norm
 */
record Residual(double plain, double scaled) {
  double worst() {
    return Math.max(plain, scaled);
  }

  Residual times(double factor) {
    return new Residual(plain * factor, scaled * factor);
  }
}
