package org.sparsetune.solver;

import org.sparsetune.internal.threads.Passes;

/** Van der Vorst's method, preconditioned on the right. After a breakdown it starts again. */
final class BiCgStab extends Method {
  @Override
  void iterate(Run run) {
    Vectors vectors = run.vectors;
    double[] r = run.r;
    double[] shadow = vector(0, r.length);
    double[] p = vector(1, r.length);
    double[] v = vector(2, r.length);
    double[] t = vector(3, r.length);
    double[] scratch = vector(4, run.isPreconditioned() ? r.length : 0);
    vectors.scale(1, r, shadow);
    vectors.scale(1, r, p);
    double rho = vectors.passes.dot(shadow, r);
    for (boolean first = true; ; first = false) {
      double[] direction = run.precondition(p, scratch);
      run.operator.multiply(direction, v);
      double slope = vectors.passes.dot(shadow, v);
      double alpha = rho / slope;
      if (!(Math.abs(alpha) < 1e300 && alpha != 0)) {
        if (first) {
          run.fail(slope, Outcome.BREAKDOWN);
        }
        return;
      }
      double half = step(run, alpha, direction, v);
      double omega = 0;
      if (!run.isMet(half)) {
        double[] second = run.precondition(r, scratch);
        run.operator.multiply(second, t);
        omega = vectors.passes.dot(t, r) / vectors.passes.dot(t, t);
        omega = Double.isFinite(omega) ? omega : 0;
        half = omega == 0 ? half : step(run, omega, second, t);
      }
      if (!run.proceed(half) || omega == 0) {
        return;
      }
      double next = vectors.passes.dot(shadow, r);
      turn(vectors, r, next / rho * (alpha / omega), omega, v, p);
      rho = next;
    }
  }

  /** Moves x along a direction whose product with A is given, and returns the new norm of r. */
  private static double step(Run run, double length, double[] direction, double[] product) {
    return Math.sqrt(
        run.vectors.passes.run(
            run.r.length,
            (from, to) -> {
              Vectors.combine(length * run.unit, direction, 1, run.x, from, to);
              Vectors.combine(-length, product, 1, run.r, from, to);
              return Passes.dot(run.r, run.r, from, to);
            }));
  }

  /** Sets p = r + beta (p - omega v). */
  private static void turn(
      Vectors vectors, double[] r, double beta, double omega, double[] v, double[] p) {
    vectors.passes.run(
        r.length,
        (from, to) -> {
          Vectors.combine(-omega, v, 1, p, from, to);
          Vectors.combine(1, r, beta, p, from, to);
          return 0;
        });
  }
}
