package org.sparsetune.solver;

import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Decides whether x minimises a residual r that does not vanish. It does if Aᵀ r = 0, so the test
 * is
 *
 * <pre>
 *   ‖C Aᵀ r‖ ≤ tolerance ‖C Aᵀ b‖   and   ‖C Aᵀ r‖ ≤ tolerance ‖C Aᵀ S r‖,
 * </pre>
 *
 * where C divides each column by its norm, which takes the columns' units out, and S holds random
 * signs. The second part asks that the terms of Aᵀ r cancel. They do not while r is merely small,
 * or lies in rows of a small scale.
 *
 * <p>If the rows' norms are far apart, the rounding of the large rows can drown the small ones in
 * these norms. The terms must then cancel in each column by itself.
 */
final class LeastSquaresRule {
  /** Where rounding hides whether the tolerance is met, the terms must cancel this far. */
  private static final double LEAST_CANCELLATION = 1e-3;

  final Scaling columns;

  private double strictness = 1;
  private double ofB;
  private double ofTerms;
  private double ofResidual;

  LeastSquaresRule(Scaling columns) {
    this.columns = columns;
  }

  /** Begins a solve. */
  void prepare(Run run) {
    Workspace work = run.work;
    columns.estimate(
        run, run.operator::multiplyTransposed, work.likeB(0), work.likeX(0), work.likeX(1));
    ofB = Double.NaN;
    strictness = 1;
  }

  /** Tests the run's residual, and leaves Aᵀ r in {@code normal}. */
  boolean isMet(Run run, double[] normal) {
    double[] probe = run.work.likeB(0);
    Probes.sumTerms(run.vectors, 0, run.operator::multiplyTransposed, run.r, probe, normal);
    ofTerms = size(run, normal);
    if (Double.isNaN(ofB) && !run.isAtZero()) {
      double unit = Vectors.powerOfTwoNear(run.vectors.norm(run.b));
      run.vectors.scale(1 / unit, run.b, probe);
      run.operator.multiplyTransposed(probe, normal);
      ofB = size(run, normal) * unit;
    }
    run.operator.multiplyTransposed(run.r, normal);
    ofResidual = size(run, normal);
    ofB = Double.isNaN(ofB) ? ofResidual * run.unit : ofB;
    boolean normsAgree =
        Double.isFinite(ofTerms)
            && (ofResidual <= goal(run, 1) || (run.missedItsEstimate() && isRounding(run)));
    if (!normsAgree || run.rows.weightsIfFarApart() == null || holdsInEachColumn(run, normal)) {
      return normsAgree;
    }
    strictness *= LEAST_CANCELLATION;
    return false;
  }

  /**
   * Returns whether each column's terms cancel. They need not where all the column's rows fit
   * closely, unless b as a whole is fitted too: a misfit that remains then lies in small rows, and
   * may well be an error in x.
   */
  private static boolean holdsInEachColumn(Run run, double[] normal) {
    Workspace work = run.work;
    double fitted = Math.max(run.tolerance(), StoppingRule.ROUNDING);
    double close = fitted / LEAST_CANCELLATION;
    double residual = run.vectors.norm(run.r) * run.unit / run.vectors.norm(run.b);
    if (residual <= close && run.r.length <= normal.length) {
      return false; // only a tall matrix is expected to leave a small misfit
    }
    double[] misfit = work.likeB(2);
    run.vectors.scale(1, run.r, misfit);
    StoppingRule.dropSmall(run, misfit, close / run.unit);
    boolean suspect = residual <= 10 * fitted && run.vectors.norm(misfit) > 0;
    double[] sizes = work.likeX(1);
    double[] ofMisfit = work.likeX(2);
    BiConsumer<double[], double[]> transposed = run.operator::multiplyTransposed;
    Probes.sizeTerms(run.vectors, transposed, run.r, work.likeB(0), ofMisfit, sizes);
    Probes.sumTerms(run.vectors, 0, transposed, misfit, work.likeB(0), ofMisfit);
    // With damping lambda, x is off by at most ‖Aᵀ r‖ / lambda², even in an empty column.
    double lambda = damping(run);
    double harmless =
        lambda
            / run.unit
            * (fitted * lambda * run.vectors.norm(run.x)
                + StoppingRule.ROUNDING * run.vectors.norm(run.b));
    return IntStream.range(0, normal.length)
        .filter(j -> suspect || ofMisfit[j] != 0)
        .allMatch(j -> Math.abs(normal[j]) <= LEAST_CANCELLATION * sizes[j] + harmless);
  }

  /**
   * Returns whether the test would be met, with the run's margin, once ‖Aᵀ r‖ and ‖r‖ have fallen
   * to these shares of what was last tested.
   */
  boolean isMetAt(Run run, double normalShare, double residualShare) {
    return ofResidual * normalShare <= run.margin() * strictness * goal(run, residualShare)
        || normalShare <= Math.ulp(residualShare);
  }

  private double goal(Run run, double residualShare) {
    return run.tolerance() * Math.min(ofB / run.unit, ofTerms * residualShare);
  }

  private boolean isRounding(Run run) {
    double[] weights = columns.weights();
    double[] x = weights == null ? run.x : run.work.likeX(1);
    if (weights != null) {
      run.vectors.divide(run.x, weights, x);
    }
    double terms = run.vectors.norm(x) * columns.largest() + run.vectors.norm(run.b);
    // A small damping leaves a residual whose terms are themselves no more than rounding.
    return (damping(run) > 0 || ofResidual <= LEAST_CANCELLATION * ofTerms)
        && ofResidual * run.unit <= StoppingRule.ROUNDING * terms;
  }

  private double size(Run run, double[] normal) {
    return run.vectors.norm(columns.weights(), normal) / columns.largest();
  }

  private static double damping(Run run) {
    return run.operator instanceof DampedOperator damped ? damped.damping : 0;
  }
}
