package org.sparsetune.solver;

/** Paige and Saunders's method for least squares. */
final class Lsqr extends Method {
  /** The scaled norm of the normal equations' residual that meets the tolerance. */
  private double normalGoal;

  @Override
  boolean hasOptimum(Run run) {
    double[] normal = vector(0, run.x.length);
    run.operator.multiplyTransposed(run.b, normal);
    normalGoal = run.tolerance * (run.vectors.norm(normal) / run.unit);
    run.operator.multiplyTransposed(run.r, normal);
    return Double.isFinite(normalGoal) && run.vectors.norm(normal) <= normalGoal;
  }

  @Override
  void iterate(Run run) {
    Vectors vectors = run.vectors;
    double[] u = run.r;
    double[] v = vector(0, run.x.length);
    double[] w = vector(1, v.length);
    double[] forward = vector(2, u.length);
    double[] backward = vector(3, v.length);
    // hasOptimum has left A' r in v.
    double phiBar = normalise(vectors, u, vectors.norm(u));
    double alpha = normalise(vectors, v, vectors.norm(v)) / phiBar;
    vectors.scale(1, v, w);
    double rhoBar = alpha;
    double matrixNorm = alpha;
    for (boolean goesOn = true; goesOn; ) {
      // beta u = A v - alpha u, then alpha v = A' u - beta v
      run.operator.multiply(v, forward);
      double beta = normalise(vectors, u, Math.sqrt(vectors.combineDot(1, forward, -alpha, u, u)));
      run.operator.multiplyTransposed(u, backward);
      alpha = normalise(vectors, v, Math.sqrt(vectors.combineDot(1, backward, -beta, v, v)));
      double rho = Math.hypot(rhoBar, beta);
      if (!(rho > 0 && Double.isFinite(rho + alpha))) {
        run.fail(rho + alpha, Outcome.BREAKDOWN);
        return;
      }
      double cos = rhoBar / rho;
      double sin = beta / rho;
      double length = cos * phiBar / rho * run.unit;
      double turn = -sin * alpha / rho;
      vectors.passes.run(
          v.length,
          (from, to) -> {
            Vectors.combine(length, w, 1, run.x, from, to);
            Vectors.combine(1, v, turn, w, from, to);
            return 0;
          });
      rhoBar = -cos * alpha;
      phiBar *= sin;
      matrixNorm = Math.hypot(matrixNorm, Math.hypot(alpha, beta));
      // While the residual is far from orthogonal to A's columns, it may yet vanish.
      boolean optimal =
          phiBar * Math.abs(rhoBar) <= normalGoal && Math.abs(rhoBar) <= run.tolerance * matrixNorm;
      goesOn = run.proceed(phiBar) && !optimal && alpha > 0;
    }
  }

  private static double normalise(Vectors vectors, double[] x, double norm) {
    if (norm > 0) {
      vectors.scale(1 / norm, x, x);
    }
    return norm;
  }
}
