package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;

/**
 * Conjugate gradients (Hestenes and Stiefel, 1952), for a symmetric positive definite A and
 * preconditioner M. From z = M⁻¹ r and p = z, each iteration sets
 *
 * <pre>
 *   q = A p          alpha = (r, z) / (p, q)
 *   x = x + alpha p  r = r - alpha q
 *   z = M⁻¹ r        beta = (r, z) / the last (r, z)
 *   p = z + beta p
 * </pre>
 *
 * If M may vary, beta = -(z, q) / (p, q), which keeps p conjugate to the last direction (Notay,
 * "Flexible conjugate gradients", 2000). If M comes with the product A z, then q = A z + beta q.
 */
final class ConjugateGradient implements Method {
  /** A curvature (p, A p) / (p, M p) this far below the largest is zero but for rounding. */
  private static final double FLAT = 1e-15;

  static final String NO_CURVATURE =
      "the matrix is singular and b lies outside its range, or the matrix is not symmetric";

  @Override
  public String name() {
    return "cg";
  }

  @Override
  public boolean needsSymmetry() {
    return true;
  }

  @Override
  public void iterate(Run run) {
    Preconditioning m = run.preconditioning;
    double[] r = run.r;
    double[] p = run.work.likeX(0);
    double[] q = run.work.likeB(0);
    double[] az = m.fusedWith(run.operator) == null ? null : run.work.likeB(1);
    // Unless beta or the next q needs q, it is spent by the time that z is needed.
    double[] z = m.isIdentity() ? r : m.mayVary() || az != null ? run.work.likeX(1) : q;
    double rz = precondition(run, z, az == null ? null : q);
    run.vectors.scale(1, z, p);
    // If M is negative definite, A must be too, and the iteration is then that of -A and -M.
    double sign = Math.copySign(1, rz);
    double pMp = rz;
    double largestCurvature = 0;
    for (boolean goesOn = true; goesOn; ) {
      if (!(sign * rz > 0)) {
        run.fail(rz, Outcome.PRECONDITIONER_NOT_POSITIVE_DEFINITE, "");
        return;
      }
      double pq = az == null ? run.operator.multiplyDot(p, q) : run.vectors.passes.dot(p, q);
      double alpha = rz / pq;
      if (Math.abs(pq / pMp) < FLAT * largestCurvature) {
        run.fail(pq, Outcome.BREAKDOWN, NO_CURVATURE);
        return;
      }
      if (sign < 0 && pq > 0 && largestCurvature == 0) {
        run.fail(rz, Outcome.PRECONDITIONER_NOT_POSITIVE_DEFINITE, "");
        return;
      }
      if (!(sign * pq > 0 && Double.isFinite(alpha * pq))) {
        run.fail(pq, sign * pq > 0 ? Outcome.BREAKDOWN : Outcome.NOT_POSITIVE_DEFINITE, "");
        return;
      }
      largestCurvature = Math.max(largestCurvature, pq / pMp);
      double rr = run.vectors.combineDot(-alpha, q, 1, r, r);
      Residual estimate = run.estimateFromNorm(Math.sqrt(rr));
      run.beforeStep(estimate);
      goesOn = run.proceed(estimate);
      double nextRz = goesOn && !m.isIdentity() ? precondition(run, z, az) : rr;
      double beta = goesOn && m.mayVary() ? -run.vectors.passes.dot(z, q) / pq : nextRz / rz;
      rz = nextRz;
      pMp = rz + beta * beta * pMp;
      run.vectors.passes.run(
          r.length,
          (from, to) -> {
            Vectors.combine(alpha * run.unit, p, 1, run.x, from, to);
            Vectors.combine(1, z, beta, p, from, to);
            if (az != null) {
              Vectors.combine(1, az, beta, q, from, to);
            }
            return 0;
          });
    }
  }

  /** Sets z = M⁻¹ r, and A z if there is a vector for it. Returns (r, z). */
  private static double precondition(Run run, double[] z, double @Nullable [] az) {
    return az == null
        ? run.preconditioning.applyDot(run.r, z)
        : run.vectors.passes.dot(
            run.r, run.preconditioning.applyAndMultiply(run.operator, run.r, z, az));
  }
}
