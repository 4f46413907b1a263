package org.sparsetune.spark.internal.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.NormalEquations;

/**
 * Minimises ‖β b - B y‖ in rounds. Each starts from a gradient g that the executors compute afresh,
 * and solves BᵀB d = g by conjugate gradients. Those lose twice the digits that B alone would, and
 * the next round wins them back, as iterative refinement does.
 */
abstract class Refinement {
  /** Rounding keeps one round from lowering the gradient much further. */
  private static final double MAX_FALL = 1e-13;

  /** The share of a residual below which the recurrence for it has no digits. */
  private static final double RESIDUAL_DIGITS = 1e-7;

  final ScaledMatrix matrix;
  final double beta;

  /** Where this round started. */
  double[] x;

  /** ‖β b - A x‖, and the same with the damping's rows. */
  double misfit;

  double residual;

  /** The correction so far, and what is left of the gradient after it. */
  double[] d;

  double[] gradient;

  boolean isFinished;
  private final List<double[]> kept = new ArrayList<>();
  private int room;
  private double[] direction;

  private double square;
  private double largestSquare;
  private double fallen;
  private boolean isStuck;

  Refinement(ScaledMatrix matrix, double beta, double[] x) {
    this.matrix = matrix;
    this.beta = beta;
    this.x = x;
    d = new double[x.length];
    gradient = d;
    direction = d;
  }

  /** Looks at a fresh residual, and may finish. */
  abstract void review();

  /** Returns whether this round has yet to reach its aim. */
  abstract boolean wantsMore();

  /** Hears of a step: its length, and the share of its direction that the next one keeps. */
  void stepped(double alpha, double ratio) {}

  /** Looks at the correction before it is added, and may finish without it. */
  abstract void reviewCorrection();

  /** Takes the gradient at x, and how many gradients it may keep orthogonal. */
  final void beginRound(NormalEquations.Gradient fresh, int vectors) {
    misfit = fresh.residual();
    residual = Math.hypot(misfit, matrix.damping * Vectors.norm(x));
    gradient = matrix.weighted(fresh.entries(), -matrix.damping, x);
    direction = gradient.clone();

    square = Vectors.dot(gradient, gradient);
    largestSquare = square;
    fallen = 0;
    isStuck = false;
    room = vectors;
    review();
  }

  final boolean goesOn() {
    double floor =
        Math.max(
            MAX_FALL * Math.sqrt(largestSquare),
            Math.max(matrix.rounding * residual, matrix.minCurvature * Vectors.norm(d)));
    return !isFinished && !isStuck && Math.sqrt(square) > floor && wantsMore();
  }

  final double[] direction() {
    return direction;
  }

  /** Takes BᵀB times the direction. */
  final void step(double[] product) {
    double curvature = Vectors.dot(direction, product);
    isStuck =
        !(curvature > matrix.minCurvature * Vectors.dot(direction, direction)
            && Double.isFinite(curvature));
    if (isStuck) {
      return;
    }
    if (kept.size() < room) {
      kept.add(Vectors.times(1 / Math.sqrt(square), gradient));
    }
    double alpha = square / curvature;
    Vectors.addMultiple(alpha, direction, d);
    Vectors.addMultiple(-alpha, product, gradient);

    fallen += alpha * square;
    double next = Math.pow(Vectors.orthogonalise(gradient, kept), 2);
    double ratio = next / square;
    Arrays.setAll(direction, j -> gradient[j] + ratio * direction[j]);
    stepped(alpha, ratio);
    square = next;
    largestSquare = Math.max(largestSquare, square);
  }

  /** Takes whether the round ran to its end. */
  final void endRound(boolean isWhole) {
    if (isWhole) {
      reviewCorrection();
    }
    x = isFinished ? x : corrected();
    d = new double[x.length];
    kept.clear();
  }

  /** Returns x + W d. */
  final double[] corrected() {
    double[] sum = Vectors.times(matrix.weights, d);
    Vectors.addMultiple(1, x, sum);
    return sum;
  }

  /** Returns the residual that the correction will leave, or 0 if it is too small to foresee. */
  final double residualAhead() {
    double ahead = Math.sqrt(Math.max(0, residual * residual - fallen));
    return ahead > RESIDUAL_DIGITS * residual ? ahead : 0;
  }
}
