package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;

/**
 * The iterations of LSQR (Paige and Saunders, 1982) from one residual. They run on B = A C, where C
 * scales the columns. From beta u = r, alpha v = Bᵀ u and w = v, each takes a step of Golub and
 * Kahan's bidiagonalisation, and one rotation:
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
final class Bidiagonalisation {
  private final Run run;
  private final LeastSquaresRule optimum;
  private final Vectors vectors;
  private final double[] u;
  private final double[] v;
  private final double[] w;
  private final double[] forward;
  private final double[] backward;

  // C is the factor times the weights.
  private final double @Nullable [] weights;
  private final double factor;

  private final double firstPhiBar;
  private final double firstRhoBar;
  private double alpha;
  private double beta;
  private double phiBar;
  private double rhoBar;

  /** The rule must just have tested the run's residual, which leaves Aᵀ r in v. */
  Bidiagonalisation(Run run, LeastSquaresRule optimum, double @Nullable [] weights) {
    this.run = run;
    this.optimum = optimum;
    this.weights = weights;
    vectors = run.vectors;
    u = run.r;
    v = run.work.likeX(0);
    w = run.work.likeX(1);
    forward = run.work.likeB(0);
    backward = run.work.likeX(2);
    factor = 1 / Vectors.powerOfTwoNear(optimum.columns.largest());

    vectors.scale(factor, weigh(v, v), v);
    firstPhiBar = normalise(u, vectors.norm(u));
    firstRhoBar = normalise(v, vectors.norm(v)) / firstPhiBar;
    vectors.scale(1, v, w);
    alpha = firstRhoBar;
    phiBar = firstPhiBar;
    rhoBar = firstRhoBar;
  }

  /** Iterates on some runs of one operator until each stops. They share their products. */
  static void iterate(LinearOperator operator, List<Bidiagonalisation> all) {
    List<Bidiagonalisation> going = new ArrayList<>(all);
    while (!going.isEmpty()) {
      double[][] in = new double[going.size()][];
      double[][] out = new double[in.length][];
      for (int k = 0; k < in.length; k++) {
        Bidiagonalisation one = going.get(k);
        in[k] = one.weigh(one.v, one.backward);
        out[k] = one.forward;
      }
      operator.multiply(in, out);
      for (int k = 0; k < in.length; k++) {
        in[k] = going.get(k).nextU();
        out[k] = going.get(k).backward;
      }
      operator.multiplyTransposed(in, out);
      going.removeIf(one -> !one.finishIteration());
    }
  }

  private double[] nextU() {
    beta = normalise(u, Math.sqrt(vectors.combineDot(factor, forward, -alpha, u, u)));
    return u;
  }

  /** Returns whether to go on. */
  private boolean finishIteration() {
    weigh(backward, backward);
    alpha = normalise(v, Math.sqrt(vectors.combineDot(factor, backward, -beta, v, v)));
    double rho = Math.hypot(rhoBar, beta);
    if (!(rho > 0 && Double.isFinite(rho + alpha))) {
      run.fail(rho + alpha, Outcome.BREAKDOWN, "");
      return false;
    }
    double c = rhoBar / rho;
    double s = beta / rho;
    double step = c * phiBar / rho * (run.unit * factor);
    double thetaOverRho = s * alpha / rho;
    double[] direction = weigh(w, backward);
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
    return run.proceed(
        estimate, optimum.isMetAt(run, share * Math.abs(rhoBar) / firstRhoBar, share));
  }

  /** Returns x times the weights, in {@code into}; or without weights x itself. */
  private double[] weigh(double[] x, double[] into) {
    if (weights == null) {
      return x;
    }
    vectors.scale(1, weights, x, into);
    return into;
  }

  private double normalise(double[] x, double norm) {
    if (norm > 0) {
      vectors.scale(1 / norm, x, x);
    }
    return norm;
  }
}
