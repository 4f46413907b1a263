package org.sparsetune.internal.krylov;

import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Scalar;
import org.sparsetune.internal.dense.ScalarPasses;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Status;

/**
 * BiCGSTAB (van der Vorst, 1992), preconditioned by M on the right. From p = r and a shadow
 * residual r₀ = r, each iteration sets
 *
 * <pre>
 *   v = A M⁻¹ p    alpha = rho / (r₀, v)      s = r - alpha v
 *   t = A M⁻¹ s    omega = (t, s) / (t, t)    r = s - omega t
 *   x = x + alpha M⁻¹ p + omega M⁻¹ s
 *   rho = (r₀, r)  beta = (rho / the last rho) (alpha / omega)
 *   p = r + beta (p - omega v)
 * </pre>
 *
 * The inner products weigh each row by the inverse of its norm, and conjugate their first vector.
 * After a breakdown it starts again.
 */
final class BiCgStab extends Method {
  private static final double MAX_STEP = 1e300;
  private static final double ORTHOGONAL = 1e-10;

  BiCgStab() {
    super("bicgstab", Takes.SQUARE);
  }

  @Override
  public int productsPerIteration() {
    return 2;
  }

  @Override
  void iterate(Run run, Workspace.Scope work) {
    int n = run.r.length;
    Vectors vectors = run.vectors;
    ScalarPasses scalars = run.system.scalars;
    Preconditioning m = run.preconditioning;
    double[] weights = run.system.scales.rows.weights;
    double[] r = run.r;
    double[] s = r; // each overwrites the other
    double[] p = work.take(n);
    double[] v = work.take(n);
    double[] t = work.take(n);
    double[] shadow = work.take(n);
    double[] scratch = m.isIdentity() ? p : work.take(n);
    vectors.scale(1, r, p);
    weighTwice(run, r, shadow);
    Scalar rho = scalars.dot(null, shadow, r);
    for (boolean first = true; ; first = false) {
      double[] pHat = m.applyAndMultiply(p, scratch, v);
      Scalar shadowV = scalars.dot(null, shadow, v);
      if (first && leanShadow(run, shadowV.abs() * shadowV.abs() / rho.re(), v, t, shadow)) {
        rho = scalars.dot(null, shadow, r);
        shadowV = scalars.dot(null, shadow, v);
      }
      Scalar alpha = rho.over(shadowV);
      if (!(alpha.abs() < MAX_STEP && alpha.abs() != 0)) {
        if (first) {
          run.fail(shadowV.abs(), Status.BREAKDOWN, "");
        }
        return;
      }
      Residual estimate =
          run.estimateFromNorm(Math.sqrt(scalars.addDot(alpha.negated(), v, s, s).re()));
      run.beforeStep(estimate);
      scalars.add(alpha.times(run.unit), pHat, run.x);
      Scalar omega = Scalar.ZERO;
      if (!run.isMet(estimate)) {
        double[] sHat = m.applyAndMultiply(s, scratch, t);
        omega = scalars.dot(weights, t, s).over(vectors.dot(weights, t, t));
        omega = Double.isFinite(omega.abs()) ? omega : Scalar.ZERO;
        if (omega.abs() != 0) {
          estimate = run.estimateFromNorm(stabilise(run, omega, sHat, t));
          run.afterMinorStep(estimate);
        }
      }
      if (!run.proceed(estimate) || omega.abs() == 0) {
        return;
      }
      Scalar nextRho = scalars.dot(null, shadow, r);
      updateDirection(run, nextRho.over(rho).times(alpha.over(omega)), omega, v, p);
      rho = nextRho;
    }
  }

  /**
   * Adds a part of v to the shadow if the two are about orthogonal, as when b loads only a saddle
   * point's constraints. Takes the square of v's part along r, and returns whether it did.
   */
  private static boolean leanShadow(
      Run run, double along, double[] v, double[] scratch, double[] shadow) {
    Vectors vectors = run.vectors;
    double[] weights = run.system.scales.rows.weights;
    double squares = vectors.dot(weights, v, v);
    if (!(along < ORTHOGONAL * ORTHOGONAL * squares)) {
      return false;
    }
    weighTwice(run, v, scratch);
    vectors.combine(vectors.norm(weights, run.r) / Math.sqrt(squares), scratch, 1, shadow);
    return true;
  }

  private static void weighTwice(Run run, double[] v, double[] weighted) {
    double[] weights = run.system.scales.rows.weights;
    if (weights == null) {
      run.vectors.scale(1, v, weighted);
    } else {
      run.vectors.scale(1, weights, v, weighted);
      run.vectors.scale(1, weights, weighted, weighted);
    }
  }

  /** Sets x = x + omega M⁻¹ s and r = s - omega t, and returns the norm of r. */
  private static double stabilise(Run run, Scalar omega, double[] sHat, double[] t) {
    ScalarPasses scalars = run.system.scalars;
    return Math.sqrt(
        run.vectors.passes.run(
            run.r.length,
            (from, to) -> {
              scalars.add(omega.times(run.unit), sHat, run.x, from, to);
              scalars.add(omega.negated(), t, run.r, from, to);
              return Passes.dot(run.r, run.r, from, to);
            }));
  }

  /** Sets p = r + beta (p - omega v). */
  private static void updateDirection(Run run, Scalar beta, Scalar omega, double[] v, double[] p) {
    ScalarPasses scalars = run.system.scalars;
    run.vectors.passes.forEach(
        p.length,
        (from, to) -> {
          scalars.add(omega.negated(), v, p, from, to);
          scalars.scaleAndAdd(run.r, beta, p, from, to);
        });
  }
}
