package org.sparsetune.spark.internal.fit;

import org.sparsetune.solver.SolveListener;

/** What the user has set for a fit. */
public record FitSettings(
    double damping,
    double tolerance,
    int maxIterations,
    boolean scalesColumns,
    SolveListener listener) {
  public static final double DEFAULT_TOLERANCE = 1e-8;

  /** Returns the relative error that a converged fit stays under. */
  double errorBound() {
    return 1e-3 * Math.max(1, tolerance / DEFAULT_TOLERANCE);
  }
}
