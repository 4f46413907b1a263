package org.sparsetune.solver;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.internal.threads.Passes;

/**
 * One solve. It computes the true residual, has the method work that off, and repeats until the
 * true residual agrees. The method sees the residual scaled to a norm near 1.
 */
final class Run {
  private static final int FRUITLESS_STARTS = 3;
  private static final double LEAST_PROGRESS = 0.9999;
  private static final double DIVERGED = 1e50;

  final LinearOperator operator;
  final Vectors vectors;
  final double tolerance;
  final double[] b;
  final double[] x;

  /** The scaled residual, which the method may overwrite. */
  final double[] r;

  /** What one unit of the scaled problem is in x. A power of two. */
  double unit = 1;

  private final @Nullable Preconditioner preconditioner;
  private final SolveListener listener;
  private final int maxIterations;
  private double bNorm;
  private double goal;
  private int iterations;
  private @Nullable Outcome stop;

  Run(Solver settings, double[] b, double[] x, double[] r) {
    operator = settings.operator;
    vectors = settings.vectors;
    tolerance = settings.tolerance;
    preconditioner = settings.preconditioner;
    listener = settings.listener;
    maxIterations = settings.maxIterations;
    this.b = b;
    this.x = x;
    this.r = r;
  }

  SolveResult solve(Method method) {
    bNorm = vectors.norm(b);
    if (bNorm == 0) {
      Arrays.fill(x, 0);
      return new SolveResult(Outcome.ZERO_RIGHT_HAND_SIDE, 0, 0, "");
    }
    stop = preconditioner instanceof Unbuilt unbuilt ? unbuilt.outcome() : null;
    double best = Double.POSITIVE_INFINITY;
    for (int fruitless = 0; ; ) {
      operator.multiply(x, r);
      vectors.combine(1, b, -1, r);
      double norm = vectors.norm(r);
      double residual = norm / bNorm;
      if (!Double.isFinite(residual)
          || !Double.isFinite(bNorm)
          || !Double.isFinite(vectors.norm(x))) {
        return result(Outcome.NOT_FINITE, residual, "");
      }
      if (residual <= tolerance) {
        return result(Outcome.CONVERGED, residual, "");
      }
      unit = Math.scalb(1.0, Math.clamp(Math.getExponent(norm), -1000, 1000));
      vectors.scale(1 / unit, r, r);
      if (method.hasOptimum(this)) {
        return result(
            Outcome.CONVERGED,
            residual,
            "x is a least-squares solution: the residual of the normal equations meets the tolerance");
      }
      fruitless = residual < LEAST_PROGRESS * best ? 0 : fruitless + 1;
      best = Math.min(best, residual);
      checkLimits();
      if (stop != null || fruitless == FRUITLESS_STARTS) {
        return result(stop == null ? Outcome.STAGNATED : stop, residual, "");
      }
      // An estimate that has drifted once must be met with room to spare.
      goal = iterations == 0 || method.restartsByDesign() ? tolerance : tolerance / 2;
      method.iterate(this);
    }
  }

  private SolveResult result(Outcome outcome, double residual, String note) {
    return new SolveResult(
        outcome, iterations, residual, preconditioner == null ? note : preconditioner.note());
  }

  private void checkLimits() {
    if (stop == null && Thread.currentThread().isInterrupted()) {
      stop = Outcome.INTERRUPTED;
    } else if (stop == null && iterations >= maxIterations) {
      stop = Outcome.ITERATION_LIMIT;
    }
  }

  boolean isMet(double norm) {
    return norm * unit / bNorm <= goal;
  }

  /**
   * Counts an iteration that leaves a scaled residual of this norm, and returns whether to go on.
   */
  boolean proceed(double norm) {
    if (!listener.proceed(++iterations, norm * unit / bNorm)) {
      stop = Outcome.CANCELLED;
    } else if (!(norm < DIVERGED)) {
      fail(norm, Outcome.BREAKDOWN);
    }
    checkLimits();
    return stop == null && !isMet(norm);
  }

  /** Ends the solve because of a number that the method cannot use. */
  void fail(double culprit, Outcome ifFinite) {
    stop = Double.isFinite(culprit) ? ifFinite : Outcome.NOT_FINITE;
  }

  boolean isPreconditioned() {
    return preconditioner != null;
  }

  /** Returns the preconditioned vector: {@code into}, or without a preconditioner v itself. */
  double[] precondition(double[] v, double[] into) {
    if (preconditioner instanceof Jacobi jacobi) {
      vectors.passes.run(
          v.length,
          (from, to) -> {
            jacobi.apply(v, into, from, to);
            return 0;
          });
    } else if (preconditioner != null) {
      preconditioner.apply(v, into);
    }
    return preconditioner == null ? v : into;
  }

  /** Preconditions v, and returns the dot product of v and the result. */
  double preconditionDot(double[] v, double[] into) {
    if (preconditioner instanceof Jacobi jacobi) {
      return vectors.passes.run(
          v.length,
          (from, to) -> {
            jacobi.apply(v, into, from, to);
            return Passes.dot(v, into, from, to);
          });
    }
    return vectors.passes.dot(v, precondition(v, into));
  }

  static void checkPreconditioned(int rows, double[] r, double[] z) {
    if (r.length != rows || z.length != rows) {
      throw new IllegalArgumentException(
          "the preconditioner has %d rows, but the vectors have %d and %d entries"
              .formatted(rows, r.length, z.length));
    }
  }
}
