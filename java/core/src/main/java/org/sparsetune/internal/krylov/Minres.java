package org.sparsetune.internal.krylov;

import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Status;

/**
 * MINRES (Paige and Saunders, 1975), for a symmetric A and a symmetric positive definite
 * preconditioner M. Lanczos's process builds vectors v from the residual, with z = M⁻¹ v and (v, z)
 * = 1:
 *
 * <pre>
 *   alpha = (z, A z)      next beta × next v = A z - alpha v - beta × last v
 * </pre>
 *
 * Two earlier rotations take the column (beta, alpha) to (epsilon, delta, gammaBar), and a new one
 * (c, s) joins gammaBar and the next beta to gamma. Then
 *
 * <pre>
 *   next w = (z - delta w - epsilon × last w) / gamma      x = x + c phi × next w
 *   phi = -s phi                                           r = s² r + c phi × next v
 * </pre>
 */
final class Minres extends Method {
  /** A pivot this far below the largest is zero but for rounding. */
  private static final double FLAT = 1e-14;

  Minres() {
    super("minres", Takes.SYMMETRIC);
  }

  @Override
  void iterate(Run run, Workspace.Scope work) {
    int n = run.r.length;
    Vectors vectors = run.vectors;
    // v and z are stored beta times too large.
    double[][] v = {work.take(n), work.take(n), work.take(n)};
    double[][] z = {work.take(n), work.take(n)};
    double[][] w = {work.take(n), work.take(n)};
    vectors.scale(1, run.r, v[1]);
    List.of(v[0], w[0], w[1]).forEach(vector -> Arrays.fill(vector, 0));
    double beta = precondition(run, v[1], z[0]);
    double lastBeta = beta;
    double phi = beta;
    double largestPivot = 0;
    Rotation last = Rotation.NONE;
    Rotation beforeLast = Rotation.NONE;
    boolean isIdentity = run.preconditioning.isIdentity();

    for (int k = 0; beta > 0; k++) {
      double[] present = v[(k + 1) % 3];
      double[] next = v[(k + 2) % 3];
      double[] direction = isIdentity ? present : z[k % 2];
      double alpha = run.operator.applyDot(direction, next, vectors) / beta / beta;
      vectors.combine(-alpha / beta, present, -beta / lastBeta, v[k % 3], 1 / beta, next);
      double nextBeta = precondition(run, next, z[(k + 1) % 2]);
      if (!(nextBeta >= 0)) {
        return;
      }

      double above = k == 0 ? 0 : beta;
      double epsilon = beforeLast.s * above;
      double delta = last.c * beforeLast.c * above + last.s * alpha;
      double gammaBar = last.c * alpha - last.s * beforeLast.c * above;
      double gamma = Math.hypot(gammaBar, nextBeta);
      largestPivot = Math.max(largestPivot, Math.hypot(gamma, delta));
      if (!(gamma > FLAT * largestPivot && Double.isFinite(gamma))) {
        run.fail(gamma, Status.BREAKDOWN, ConjugateGradient.NO_CURVATURE);
        return;
      }
      beforeLast = last;
      last = new Rotation(gammaBar / gamma, nextBeta / gamma);

      double step = last.c * phi;
      phi *= -last.s;
      // The last factor is c phi / next beta, and stays finite when that beta is 0.
      double rr = vectors.combineDot(-step / gamma, next, last.s * last.s, run.r, run.r);
      Residual estimate = run.estimateFromNorm(Math.sqrt(rr));
      run.beforeStep(estimate);
      vectors.combine(
          1 / beta / gamma, direction, -delta / gamma, w[(k + 1) % 2], -epsilon / gamma, w[k % 2]);
      vectors.combine(step * run.unit, w[k % 2], 1, run.x);
      lastBeta = beta;
      beta = run.proceed(estimate) ? nextBeta : 0;
    }
  }

  private record Rotation(double c, double s) {
    static final Rotation NONE = new Rotation(1, 0);
  }

  /** Sets z = M⁻¹ v and returns √(v, z). If there is none, it fails the run and returns NaN. */
  private static double precondition(Run run, double[] v, double[] z) {
    double square = run.preconditioning.applyDot(v, z);
    if (!Double.isFinite(square) || square < 0 || (square == 0 && run.vectors.norm(v) > 0)) {
      run.fail(square, Status.PRECONDITIONER_NOT_POSITIVE_DEFINITE, "");
      return Double.NaN;
    }
    return Math.sqrt(square);
  }
}
