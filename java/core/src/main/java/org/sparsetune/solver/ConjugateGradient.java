package org.sparsetune.solver;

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
 * "Flexible conjugate gradients", 2000).
 */
final class ConjugateGradient implements Method {
  /** A curvature (p, A p) / (p, M p) this far below the largest is zero but for rounding. */
  private static final double FLAT = 1e-15;

  private static final String NO_CURVATURE =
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
    // Unless beta needs q, it is spent by the time that z is needed.
    double[] z = m.isIdentity() ? r : m.mayVary() ? run.work.likeX(1) : q;
    double rz = m.applyDot(r, z);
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
      double pq = run.operator.multiplyDot(p, q);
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
      double nextRz = goesOn && !m.isIdentity() ? m.applyDot(r, z) : rr;
      double beta = goesOn && m.mayVary() ? -run.vectors.passes.dot(z, q) / pq : nextRz / rz;
      rz = nextRz;
      pMp = rz + beta * beta * pMp;
      run.vectors.passes.run(
          r.length,
          (from, to) -> {
            Vectors.combine(alpha * run.unit, p, 1, run.x, from, to);
            Vectors.combine(1, z, beta, p, from, to);
            return 0;
          });
    }
  }
}
