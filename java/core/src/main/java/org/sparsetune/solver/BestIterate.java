package org.sparsetune.solver;

import java.util.Arrays;

/**
 * The best x of a solve so far, which a failed solve returns. Between two true residuals a method
 * has only estimates, so an x that seems better is kept apart, as a candidate, until it is
 * measured.
 */
final class BestIterate {
  /** Each candidate costs a copy, so it must beat the last by this factor. */
  private static final double WORTH_A_COPY = 0.5;

  /**
   * An x that grows by this factor while a small residual stays is drifting along a null vector.
   */
  private static final double DRIFT = 10;

  private static final double SMALL = 1e-3;
  private static final double REAL_PROGRESS = 0.25;

  private final Run run;
  private Residual best = new Residual(Double.NaN, Double.NaN);
  private boolean bestIsZero;
  private double candidateEstimate;
  private boolean hasCandidate;
  private double residualAtProgress = Double.POSITIVE_INFINITY;
  private double normAtProgress;

  BestIterate(Run run) {
    this.run = run;
  }

  /** Keeps x if its true residual is the best, and returns false if x is drifting. */
  boolean offer(double[] x, double xNorm, Residual residual) {
    if (residual.worst() < REAL_PROGRESS * residualAtProgress) {
      residualAtProgress = residual.worst();
      normAtProgress = xNorm;
    }
    if (residualAtProgress < SMALL && xNorm > DRIFT * normAtProgress) {
      return false;
    }
    if (!(run.merit(residual) >= run.merit(best))) {
      best = residual;
      bestIsZero = xNorm == 0;
      if (!bestIsZero) {
        run.vectors.scale(1, x, run.work.best());
      }
    }
    return true;
  }

  /** Hears that the method starts again. */
  void restart() {
    candidateEstimate = best.worst();
  }

  /** Hears of the residual before and after the next change to x. If it rises, x is kept now. */
  void beforeStep(Residual now, Residual next) {
    if (!(next.worst() <= now.worst()) && now.worst() < WORTH_A_COPY * candidateEstimate) {
      run.vectors.scale(1, run.x, run.work.candidate());
      candidateEstimate = now.worst();
      hasCandidate = true;
    }
  }

  /** Measures the candidate, if there is one, and offers it. */
  void settleCandidate() {
    if (hasCandidate) {
      hasCandidate = false;
      double[] candidate = run.work.candidate();
      Residual residual = run.trueResidual(candidate, run.work.likeB(0));
      if (Double.isFinite(residual.worst())) {
        offer(candidate, run.vectors.norm(candidate), residual);
      }
    }
  }

  /** Sets x to the best iterate and returns its residual. If there is none, x stays, with NaN. */
  Residual restore() {
    if (bestIsZero) {
      Arrays.fill(run.x, 0);
    } else if (!Double.isNaN(best.worst())) {
      run.vectors.scale(1, run.work.best(), run.x);
    }
    return best;
  }
}
