package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;

/**
 * LSQR (Paige and Saunders, 1982), which minimises ‖b - A x‖. It runs on B = A C, where C divides
 * each column by its norm if those are far apart. From beta u = r, alpha v = Bᵀ u and w = v, each
 * iteration takes a step of Golub and Kahan's bidiagonalisation, and one rotation:
 *
 * <pre>
 *   beta u = B v - alpha u        alpha v = Bᵀ u - beta v
 *   rho = √(rhoBar² + beta²)      c = rhoBar / rho     s = beta / rho
 *   x = x + (c phiBar / rho) C w  w = v - (s alpha / rho) w
 *   rhoBar = -c alpha             phiBar = s phiBar
 * </pre>
 *
 * Then ‖r‖ = phiBar, and ‖Bᵀ r‖ = phiBar |rhoBar|.
 */
final class Lsqr implements Method {
  private final LeastSquaresRule optimum = new LeastSquaresRule();

  @Override
  public String name() {
    return "lsqr";
  }

  @Override
  public boolean isLeastSquares() {
    return true;
  }

  @Override
  public void prepare(Run run) {
    optimum.prepare(run);
  }

  @Override
  public boolean hasOptimum(Run run) {
    return optimum.isMet(run, run.work.likeX(0));
  }

  @Override
  public void forget() {
    optimum.columns.forget();
  }

  @Override
  public void iterate(Run run) {
    Vectors vectors = run.vectors;
    double[] u = run.r;
    double[] v = run.work.likeX(0);
    double[] w = run.work.likeX(1);
    double[] forward = run.work.likeB(0);
    double[] backward = run.work.likeX(2);
    // C = factor * weights. Weights would change which of a wide system's solutions is the
    // shortest.
    double[] weights = u.length < v.length ? null : optimum.columns.weightsIfFarApart();
    double factor = 1 / Vectors.powerOfTwoNear(optimum.columns.largest());
    // hasOptimum has left Aᵀ r in v.
    vectors.scale(factor, weigh(vectors, weights, v, v), v);
    double firstPhiBar = normalise(vectors, u, vectors.norm(u));
    double firstRhoBar = normalise(vectors, v, vectors.norm(v)) / firstPhiBar;
    vectors.scale(1, v, w);
    double alpha = firstRhoBar;
    double phiBar = firstPhiBar;
    double rhoBar = firstRhoBar;
    for (boolean goesOn = true; goesOn; ) {
      run.operator.multiply(weigh(vectors, weights, v, backward), forward);
      double beta =
          normalise(vectors, u, Math.sqrt(vectors.combineDot(factor, forward, -alpha, u, u)));
      run.operator.multiplyTransposed(u, backward);
      weigh(vectors, weights, backward, backward);
      alpha = normalise(vectors, v, Math.sqrt(vectors.combineDot(factor, backward, -beta, v, v)));
      double rho = Math.hypot(rhoBar, beta);
      if (!(rho > 0 && Double.isFinite(rho + alpha))) {
        run.fail(rho + alpha, Outcome.BREAKDOWN, "");
        return;
      }
      double c = rhoBar / rho;
      double s = beta / rho;
      double step = c * phiBar / rho * (run.unit * factor);
      double thetaOverRho = s * alpha / rho;
      double[] direction = weigh(vectors, weights, w, backward);
      phiBar *= s;
      double share = phiBar / firstPhiBar;
      Residual estimate = run.estimateFromShare(share);
      run.beforeStep(estimate);
      vectors.passes.run(
          v.length,
          (from, to) -> {
            Vectors.combine(step, direction, 1, run.x, from, to);
            Vectors.combine(1, v, -thetaOverRho, w, from, to);
            return 0;
          });
      rhoBar = -c * alpha;
      boolean optimal = optimum.isMetAt(run, share * Math.abs(rhoBar) / firstRhoBar, share);
      goesOn = run.proceed(estimate, optimal);
    }
  }

  /** Returns x times the weights, in {@code into}; or without weights x itself. */
  private static double[] weigh(
      Vectors vectors, double @Nullable [] weights, double[] x, double[] into) {
    if (weights == null) {
      return x;
    }
    vectors.scale(1, weights, x, into);
    return into;
  }

  private static double normalise(Vectors vectors, double[] x, double norm) {
    if (norm > 0) {
      vectors.scale(1 / norm, x, x);
    }
    return norm;
  }
}
