package org.sparsetune.solver;

/**
 * Cancels a solve whose least residual so far is too large for it to end within some iterations.
 */
final class Progress implements SolveListener {
  /** A method may spend this share of its iterations before its residual starts to fall. */
  private static final double GRACE = 0.15;

  private final SolveListener caller;
  private final int earlierIterations;
  private final int patience;
  private final double tolerance;
  private double first = Double.NaN;
  private double least = Double.POSITIVE_INFINITY;
  private boolean wasSlow;

  /** Tells the caller's listener of each iteration, counted on from earlier attempts. */
  Progress(SolveListener caller, int earlierIterations, int patience, double tolerance) {
    this.caller = caller;
    this.earlierIterations = earlierIterations;
    this.patience = patience;
    this.tolerance = Math.clamp(tolerance, Math.ulp(1.0), 0.1);
  }

  @Override
  public boolean proceed(int iteration, double residual) {
    if (!caller.proceed(earlierIterations + iteration, residual)) {
      return false;
    }
    first = Double.isNaN(first) ? Math.max(residual, 1) : first;
    least = residual < least ? residual : least;
    double spent = (double) iteration / patience - GRACE;
    wasSlow = spent > 0 && least > first * Math.pow(tolerance, spent);
    return !wasSlow;
  }

  boolean wasSlow() {
    return wasSlow;
  }
}
