package org.sparsetune.internal.krylov;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;

/**
 * LSQR (Paige and Saunders, 1982). It runs on B = A C, where C scales the columns. From beta u = r,
 * alpha v = Bᵀ u and w = v, each iteration takes a step of Golub and Kahan's bidiagonalisation, and
 * one rotation:
 *
 * <pre>
 *   beta u = B v - alpha u        alpha v = Bᵀ u - beta v
 *   rho = √(rhoBar² + beta²)      c = rhoBar / rho     s = beta / rho
 *   x = x + (c phiBar / rho) C w  w = v - (s alpha / rho) w
 *   rhoBar = -c alpha             phiBar = s phiBar
 * </pre>
 *
 * Then ‖r‖ = phiBar, and Bᵀ r = ±phiBar rhoBar v. Several runs share their products.
 */
final class Lsqr extends Method {
  /** C is these times a power of two; null stands for ones. */
  private final double @Nullable [] weights;

  Lsqr(double @Nullable [] weights) {
    super("lsqr", Takes.ANY_SHAPE);
    this.weights = weights;
  }

  @Override
  void iterate(Run run, Workspace.Scope work) {
    iterate(List.of(run), run.system.work);
  }

  @Override
  void iterate(List<Run> runs, Workspace work) {
    Operator operator = runs.getFirst().operator;
    try (Workspace.Scope scope = work.open()) {
      List<Recurrence> going = new ArrayList<>();
      runs.forEach(run -> going.add(new Recurrence(run, scope)));
      apply(operator.transposed(), going, one -> one.u, one -> one.backward);
      going.forEach(Recurrence::begin);
      while (!going.isEmpty()) {
        apply(operator, going, one -> one.weigh(one.v, one.backward), one -> one.forward);
        apply(operator.transposed(), going, Recurrence::nextU, one -> one.backward);
        going.removeIf(one -> !one.finishIteration());
      }
    }
  }

  private static void apply(
      Operator operator,
      List<Recurrence> all,
      Function<Recurrence, double[]> input,
      Function<Recurrence, double[]> output) {
    double[][] in = new double[all.size()][];
    double[][] out = new double[in.length][];
    for (int k = 0; k < in.length; k++) {
      in[k] = input.apply(all.get(k));
      out[k] = output.apply(all.get(k));
    }
    if (in.length == 1) {
      operator.apply(in[0], out[0]);
    } else {
      operator.apply(in, out);
    }
  }

  /** The vectors and numbers of one run. */
  private final class Recurrence {
    private final Run run;
    private final Vectors vectors;
    private final double[] u;
    private final double[] v;
    private final double[] w;
    private final double[] forward;
    private final double[] backward;
    private final double factor;

    /** What takes v to the scale of {@link Residual#normal}, or null if it has that. */
    private final double @Nullable [] toNormal;

    private final double firstPhiBar;
    private double alpha;
    private double beta;
    private double phiBar;
    private double rhoBar;

    @SuppressWarnings("ReferenceEquality") // the very weights that equalise the columns
    Recurrence(Run run, Workspace.Scope scope) {
      this.run = run;
      vectors = run.vectors;
      u = run.r;
      v = scope.take(run.x.length);
      w = scope.take(run.x.length);
      backward = scope.take(run.x.length);
      forward = scope.take(u.length);
      factor = 1 / Vectors.powerOfTwoNear(run.system.norm());
      double[] equalising = run.system.scales.columns.weights;
      toNormal = weights == equalising ? null : weights == null ? equalising : scope.take(v.length);
      if (toNormal != null && weights != null) {
        vectors.divide(requireNonNull(equalising), weights, toNormal);
      }
      firstPhiBar = normalise(u, vectors.norm(u));
    }

    void begin() {
      vectors.scale(factor, weigh(backward, v), v);
      alpha = normalise(v, vectors.norm(v));
      vectors.scale(1, v, w);
      phiBar = firstPhiBar;
      rhoBar = alpha;
    }

    double[] nextU() {
      beta = normalise(u, Math.sqrt(vectors.combineDot(factor, forward, -alpha, u, u)));
      return u;
    }

    /** Returns whether to go on. */
    boolean finishIteration() {
      weigh(backward, backward);
      alpha = normalise(v, Math.sqrt(vectors.combineDot(factor, backward, -beta, v, v)));
      double rho = Math.hypot(rhoBar, beta);
      if (!(rho > 0 && Double.isFinite(rho + alpha))) {
        run.fail(rho + alpha, Status.BREAKDOWN, "");
        return false;
      }
      double c = rhoBar / rho;
      double s = beta / rho;
      double step = c * phiBar / rho * (run.unit * factor);
      double thetaOverRho = s * alpha / rho;
      double[] direction = weigh(w, backward);
      phiBar *= s;
      rhoBar = -c * alpha;
      double normal =
          phiBar * Math.abs(rhoBar) * (toNormal == null ? 1 : vectors.norm(toNormal, v));
      Residual estimate =
          run.estimateFromShare(phiBar / firstPhiBar)
              .withNormal(normal / (factor * run.system.norm()) * run.unit);
      run.beforeStep(estimate);
      vectors.passes.forEach(
          v.length,
          (from, to) -> {
            Vectors.combine(step, direction, 1, run.x, from, to);
            Vectors.combine(1, v, -thetaOverRho, w, from, to);
          });
      return run.proceed(estimate);
    }

    /** Returns x times the weights, in {@code into}; or without weights x itself. */
    double[] weigh(double[] x, double[] into) {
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
}
