package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.ChunkSums;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.precond.ApproximateInverse;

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
 *
 * <p>For a Hermitian A and M, alpha and beta are real, so the same steps serve complex vectors.
 *
 * <p>If a {@link ProbeSolve} will follow, each iteration also takes a step for that: d = d - p (q,
 * d) / (p, q). This needs no product, and removes the low modes that the solve finds, on which the
 * probe would spend most of its time (Chan and Wan, "Analysis of projection methods for solving
 * linear systems with multiple right-hand sides", 1997).
 */
final class ConjugateGradient extends Method {
  /** A curvature (p, A p) / (p, M p) this far below the largest is zero but for rounding. */
  private static final double FLAT = 1e-15;

  static final String NO_CURVATURE = "the matrix is singular or nearly so, or is not symmetric";

  ConjugateGradient() {
    super("cg", Takes.SYMMETRIC);
  }

  @Override
  boolean givesProbeAHeadStart() {
    return true;
  }

  @Override
  void iterate(Run run, Workspace.Scope work) {
    int n = run.r.length;
    Preconditioning m = run.preconditioning;
    double[] r = run.r;
    double[] p = work.take(n);
    double[] q = work.take(n);
    double[] az = !m.hasProduct() ? null : work.take(n);
    // Unless beta or the next q needs q, it is spent by the time that z is needed.
    double[] z = m.isIdentity() ? r : m.mayVary() || az != null ? work.take(n) : q;
    ApproximateInverse.Entrywise fused =
        m.mayVary() || az != null || run.system.floating != null ? null : m.entrywise();
    double[] d = run.probeStart;
    ChunkSums fusedRz = new ChunkSums(n);
    ChunkSums qd = new ChunkSums(n);
    double rz = precondition(run, z, az == null ? null : q);
    run.vectors.scale(1, z, p);
    // If M is negative definite, A must be too, and the iteration is then that of -A and -M.
    double sign = Math.copySign(1, rz);
    double pMp = rz;
    double largestCurvature = 0;
    for (boolean goesOn = true; goesOn; ) {
      if (!(sign * rz > 0)) {
        run.fail(rz, Status.PRECONDITIONER_NOT_POSITIVE_DEFINITE, "");
        return;
      }
      double pq =
          az == null ? run.operator.applyDot(p, q, run.vectors) : run.vectors.passes.dot(p, q);
      double alpha = rz / pq;
      if (Math.abs(pq / pMp) < FLAT * largestCurvature) {
        run.fail(pq, Status.BREAKDOWN, NO_CURVATURE);
        return;
      }
      if (sign < 0 && pq > 0 && largestCurvature == 0) {
        run.fail(rz, Status.PRECONDITIONER_NOT_POSITIVE_DEFINITE, "");
        return;
      }
      if (!(sign * pq > 0 && Double.isFinite(alpha * pq))) {
        run.fail(pq, sign * pq > 0 ? Status.BREAKDOWN : Status.NOT_POSITIVE_DEFINITE, "");
        return;
      }
      largestCurvature = Math.max(largestCurvature, pq / pMp);
      double rr =
          run.vectors.passes.run(
              n,
              (from, to) -> {
                Vectors.combine(-alpha, q, 1, r, from, to);
                if (d != null) {
                  qd.set(from, Passes.dot(q, d, from, to));
                }
                if (fused != null) {
                  fused.apply(r, z, from, to);
                  fusedRz.set(from, Passes.dot(r, z, from, to));
                }
                return Passes.dot(r, r, from, to);
              });
      double probeStep = -qd.total() / pq;
      rr = run.system.floating == null ? rr : run.system.floating.balance(r);
      Residual estimate = run.estimateFromNorm(Math.sqrt(rr));
      run.beforeStep(estimate);
      // The step is otherwise taken in the pass that makes the next direction.
      boolean stepsNow = run.wantsIterate(estimate);
      if (stepsNow) {
        run.vectors.combine(alpha * run.unit, p, 1, run.x);
      }
      goesOn = run.proceed(estimate);
      double nextRz =
          !goesOn || m.isIdentity()
              ? rr
              : fused != null ? fusedRz.total() : precondition(run, z, az);
      double beta = goesOn && m.mayVary() ? -run.vectors.passes.dot(z, q) / pq : nextRz / rz;
      rz = nextRz;
      pMp = rz + beta * beta * pMp;
      run.vectors.passes.forEach(
          r.length,
          (from, to) -> {
            if (!stepsNow) {
              Vectors.combine(alpha * run.unit, p, 1, run.x, from, to);
            }
            if (d != null) {
              Vectors.combine(probeStep, p, 1, d, from, to);
            }
            Vectors.combine(1, z, beta, p, from, to);
            if (az != null) {
              Vectors.combine(1, az, beta, q, from, to);
            }
          });
    }
  }

  /** Sets z = M⁻¹ r, and A z if there is a vector for it. Returns (r, z). */
  private static double precondition(Run run, double[] z, double @Nullable [] az) {
    return az == null
        ? run.preconditioning.applyDot(run.r, z)
        : run.vectors.passes.dot(run.r, run.preconditioning.applyAndMultiply(run.r, z, az));
  }
}
