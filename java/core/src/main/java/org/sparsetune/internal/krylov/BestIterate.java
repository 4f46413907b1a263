package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.sparsetune.internal.dense.Workspace;

/**
 * The best x of a solve so far, which a failed solve returns. Between two true residuals a method
 * has only estimates, so an x that seems better is kept apart, as a candidate, until it is
 * measured.
 */
final class BestIterate {
  /** Each candidate costs a copy, so it must beat the last by this factor. */
  private static final double WORTH_A_COPY = 0.5;

  private final Run run;
  private final Workspace.Scope scope;
  private Residual best = Residual.UNKNOWN;

  // Each is borrowed when it is first needed.
  private double[] kept = {};
  private double[] candidate = {};

  private boolean bestIsZero;
  private double candidateEstimate;
  private boolean hasCandidate;

  BestIterate(Run run, Workspace.Scope scope) {
    this.run = run;
    this.scope = scope;
  }

  /** Keeps x if its true residual is the best. */
  void offer(double[] x, double xNorm, Residual residual) {

    if (isBetter(residual)) {
      best = residual;
      bestIsZero = xNorm == 0;
      if (!bestIsZero) {
        kept = copy(x, kept);
      }
    }
  }

  /** Least squares minimises the plain residual, and once that has settled, the normal one. */
  private boolean isBetter(Residual residual) {
    if (!run.system.method.isLeastSquares()) {
      return !(run.share(residual) >= run.share(best));
    }
    boolean isLevel =
        Math.abs(residual.plain() - best.plain()) <= Goal.ROUNDING * run.whole.plain();
    return isLevel ? residual.normal() <= best.normal() : !(residual.plain() >= best.plain());
  }

  private double[] copy(double[] x, double[] into) {
    double[] target = into.length == x.length ? into : scope.take(x.length);
    run.vectors.scale(1, x, target);
    return target;
  }

  /** Hears that the method starts again. */
  void restart() {
    candidateEstimate = run.share(best);
  }

  /** Hears of the residual before and after the next change to x. If it rises, x is kept now. */
  void beforeStep(Residual now, Residual next) {
    if (!(run.share(next) <= run.share(now)) && run.share(now) < WORTH_A_COPY * candidateEstimate) {
      candidate = copy(run.x, candidate);
      candidateEstimate = run.share(now);
      hasCandidate = true;
    }
  }

  /** Measures the candidate, if there is one, and offers it. */
  void settleCandidate() {
    if (hasCandidate) {
      hasCandidate = false;
      try (Workspace.Scope inner = run.system.work.open()) {
        Residual residual = run.system.residual(run.b, candidate, inner.take(run.b.length));
        if (Double.isFinite(run.share(residual))) {
          offer(candidate, run.vectors.norm(candidate), residual);
        }
      }
    }
  }

  /** Sets x to the best iterate and returns its residual. If there is none, x stays, with NaN. */
  Residual restore() {
    if (bestIsZero) {
      Arrays.fill(run.x, 0);
    } else if (!Double.isNaN(run.share(best))) {
      run.vectors.scale(1, kept, run.x);
    }
    return best;
  }
}
