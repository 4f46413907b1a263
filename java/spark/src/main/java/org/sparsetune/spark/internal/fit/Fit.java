package org.sparsetune.spark.internal.fit;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.solver.Outcome;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * The least-squares solution, and the verdict on it. With σ the smallest singular value that is not
 * zero, which a {@link Probe} finds, and ε for rounding, the error of y is at most about
 *
 * <pre>
 *   ‖d‖ + (‖gradient after d‖ + ε ‖r‖) / σ² + ε (‖b‖ + ‖y‖) / σ.
 * </pre>
 */
final class Fit extends Refinement {
  /** What rounding in b - A x can leave in the gradient, beside the largest term. */
  private static final double GRADIENT_ROUNDING = 64 * Math.ulp(1.0);

  /** A round aims this far below what the tests ask. */
  private static final double MARGIN = 0.1;

  final Probe probe;

  /** Null while it has not finished. */
  @Nullable Outcome outcome;

  /** Relative, in the maximum norm. */
  double errorEstimate = Double.NaN;

  private final FitSettings settings;
  final double labelNorm;
  private final double cancellation;
  private boolean meetsTolerance;
  private double slope;
  private double lastSlope = Double.POSITIVE_INFINITY;
  private double lastError = Double.POSITIVE_INFINITY;

  /** Fits β b, and takes x in the same units. */
  Fit(Probe probe, FitSettings settings, double beta, double[] x) {
    super(probe.matrix, beta, x);
    this.probe = probe;
    this.settings = settings;
    labelNorm = beta * matrix.equations.labelNorm();
    cancellation = matrix.equations.cancellation();
  }

  boolean fitsExactly() {
    return residual <= settings.tolerance() * labelNorm;
  }

  @Override
  void review() {
    slope = slope();
    meetsTolerance = fitsExactly() || slope <= slopeGoal(residual, x);
    if (!Double.isFinite(slope + residual + labelNorm)) {
      finish(Outcome.NOT_FINITE);
    } else {
      judge();
    }
  }

  @Override
  boolean wantsMore() {
    double[] ahead = corrected();
    double misfitAhead = residualAhead();
    double left = Vectors.norm(gradient) * probe.inverseCurvature();
    return (misfitAhead > MARGIN * settings.tolerance() * labelNorm
            && slope() > MARGIN * slopeGoal(misfitAhead, ahead))
        || relative(left, Vectors.maxNorm(matrix.weights) * left, ahead)
            > MARGIN * settings.errorBound();
  }

  @Override
  void reviewCorrection() {
    judge();
    if (!isFinished && probe.isFinished) {
      double error = error();
      if (!(error < lastError / 2 || (!meetsTolerance && slope < lastSlope / 2))) {
        finish(
            errorEstimate <= settings.errorBound() ? Outcome.STAGNATED : Outcome.ILL_CONDITIONED);
      }
      lastError = Math.min(lastError, error);
      lastSlope = Math.min(lastSlope, slope);
    }
  }

  private void judge() {
    if (probe.isFinished) {
      errorEstimate = relative(error(), ownError(), x);
      if (meetsTolerance && errorEstimate <= settings.errorBound()) {
        finish(Outcome.CONVERGED);
      }
    }
  }

  private void finish(Outcome verdict) {
    outcome = verdict;
    isFinished = true;
  }

  /** Returns the largest product of the residual with a column of the norm 1. */
  private double slope() {
    return IntStream.range(0, x.length)
        .mapToDouble(
            j ->
                gradient[j] == 0
                    ? 0
                    : Math.abs(gradient[j] / (matrix.weights[j] * matrix.norms[j])))
        .max()
        .orElse(0);
  }

  private double slopeGoal(double ofResidual, double[] at) {
    double terms = Math.max(labelNorm, Vectors.maxNorm(Vectors.times(matrix.norms, at)));
    return Math.max(settings.tolerance() * ofResidual, GRADIENT_ROUNDING * cancellation * terms);
  }

  private double error() {
    double inverse = probe.inverseCurvature();
    return Vectors.norm(d)
        + (Vectors.norm(gradient) + matrix.rounding * residual) * inverse
        + matrix.rounding * (labelNorm + matrix.length(x)) * Math.sqrt(inverse);
  }

  /**
   * Returns the same for x. Rounding, unlike what is left of the gradient, has no favourite
   * direction.
   */
  private double ownError() {
    double weight = Vectors.maxNorm(matrix.weights);
    double inverse = probe.ownInverseCurvature();
    double noise = matrix.rounding * residual;
    return Vectors.maxNorm(Vectors.times(matrix.weights, d))
        + Math.max(0, Vectors.norm(gradient) - noise) * weight * probe.inverseCurvature()
        + 2 * noise * inverse
        + matrix.rounding * (labelNorm + matrix.length(x)) * Math.sqrt(weight) * Math.sqrt(inverse);
  }

  /** Takes the errors of y and of x, and returns the larger in relative terms. */
  double relative(double error, double ownError, double[] at) {
    double scaled = Vectors.maxNorm(Vectors.times(matrix.norms, at));
    // Nothing is relative to zero, so zero must be right to within rounding.
    return scaled == 0
        ? error / (labelNorm * Math.sqrt(matrix.rounding))
        : Math.max(error / scaled, ownError / Vectors.maxNorm(at));
  }
}
