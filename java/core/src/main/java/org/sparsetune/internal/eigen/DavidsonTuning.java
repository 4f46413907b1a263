package org.sparsetune.internal.eigen;

/**
 * The tuned constants of {@link Davidson}, with figures as in {@link LanczosTuning}.
 *
 * @param blocks the basis has room for so many blocks beside the kept vectors (1.00, 0.98).
 * @param spare a restart keeps so many more Ritz vectors for each wanted one (1.03, 1.03).
 * @param stall after so many steps without progress, residuals near rounding are checked as they
 *     are (1.00, 1.03).
 */
record DavidsonTuning(int blocks, double spare, int stall) {
  static final DavidsonTuning TUNING =
      new DavidsonTuning(/* blocks= */ 4, /* spare= */ 0.5, /* stall= */ 5);
}
