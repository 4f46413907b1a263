package org.sparsetune.solver;

/**
 * Hestenes and Stiefel's method. Beside the multiply, an iteration makes two passes over vectors.
 */
final class ConjugateGradient extends Method {
  @Override
  void iterate(Run run) {
    double[] r = run.r;
    double[] p = vector(0, r.length);
    double[] q = vector(1, r.length);
    // q is spent by the time that z is needed.
    double[] z = run.isPreconditioned() ? q : r;
    double rz = run.preconditionDot(r, z);
    run.vectors.scale(1, z, p);
    for (boolean goesOn = true; goesOn; ) {
      if (!(rz > 0)) {
        run.fail(rz, Outcome.PRECONDITIONER_NOT_POSITIVE_DEFINITE);
        return;
      }
      double pq = run.operator.multiplyDot(p, q);
      double alpha = rz / pq;
      if (!(pq > 0 && Double.isFinite(alpha * pq))) {
        run.fail(pq, pq > 0 ? Outcome.BREAKDOWN : Outcome.NOT_POSITIVE_DEFINITE);
        return;
      }
      // r = r - alpha q
      double rr = run.vectors.combineDot(-alpha, q, 1, r, r);
      goesOn = run.proceed(Math.sqrt(rr));
      double next = goesOn && run.isPreconditioned() ? run.preconditionDot(r, z) : rr;
      double beta = next / rz;
      rz = next;
      // x = x + alpha p, then p = z + beta p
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
