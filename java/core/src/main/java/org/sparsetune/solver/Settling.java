package org.sparsetune.solver;

/**
 * Decides whether x has stopped moving. Rows whose norms are far apart often come with a large
 * condition number, and then a residual at the tolerance can still hide a large error. Such an
 * error shows in how far x moved while the residual last fell. If that was far, the solve goes on
 * to a smaller residual.
 */
final class Settling {
  /** The fall of the residual over which x is watched. */
  private static final double FALL = 30;

  /** How far x may move, as a share of its largest entry, at the default tolerance or below. */
  private static final double ALLOWED_MOVE = 3e-4;

  /** A looser tolerance allows a move of this many times itself. */
  private static final double MOVE_PER_TOLERANCE = 3e4;

  private final Run run;
  private final double tolerance;
  private final double allowedMove;
  private final boolean watches;
  private double strictness = 1;
  private boolean hasEarlier;
  private boolean hasStepped;

  Settling(Run run, double tolerance) {
    this.run = run;
    this.tolerance = tolerance;
    allowedMove = Math.max(ALLOWED_MOVE, MOVE_PER_TOLERANCE * tolerance);
    watches = allowedMove < 1 && run.rows.weightsIfFarApart() != null;
  }

  /** Returns the factor, at most 1, by which the residual must undercut the tolerance. */
  double strictness() {
    return strictness;
  }

  /** Hears of the residual before and after the next change to x. */
  void beforeStep(Residual now, Residual next) {
    double mark = FALL * strictness * tolerance;
    if (watches && (!hasEarlier || (now.worst() > mark && next.worst() <= mark))) {
      remember();
    }
    hasStepped = true;
  }

  /**
   * Given a residual that meets the tolerance, returns whether x has settled. If it has not, a
   * smaller residual is asked from now on.
   *
   * @param estimateWasMet whether the method took itself to be done. Noise in the operator can keep
   *     the true residual from following its estimate.
   */
  boolean confirm(Residual residual, boolean estimateWasMet) {
    if (!hasEarlier || residual.worst() == 0) {
      return true;
    }
    if (residual.worst() > strictness * tolerance && !(estimateWasMet && hasStepped)) {
      return false;
    }
    double[] earlier = run.work.earlier();
    double move = 0;
    double size = 0;
    for (int i = 0; i < earlier.length; i++) {
      move = Math.max(move, Math.abs(run.x[i] - earlier[i]));
      size = Math.max(size, Math.abs(run.x[i]));
    }
    if (move <= allowedMove * size) {
      return true;
    }
    strictness = residual.worst() / (FALL * tolerance);
    remember();
    hasStepped = false;
    return false;
  }

  private void remember() {
    run.vectors.scale(1, run.x, run.work.earlier());
    hasEarlier = true;
  }
}
