package org.sparsetune.spark.internal.fit;

import java.util.random.RandomGenerator;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * Explores the directions that b may not excite, by solving B y = 0 from a random y. If y vanishes,
 * B has full rank. Otherwise what stays is a random vector of its null space. Either way, the
 * iteration has met the smallest singular value that is not zero.
 *
 * <p>Its steps amount to a polynomial q(BᵀB) that approximates the pseudo-inverse of BᵀB. It
 * follows q(0), which is the sum of the inverses of the Ritz values, and q(BᵀB) times the random y.
 */
final class Probe extends Refinement {
  /** A direction escapes if it starts with less than this, which is also about the chance of it. */
  private static final double VANISHED = 1e-4;

  /** One random sample may understate a size. By more than this, it does once in twelve times. */
  private static final double SAMPLE_MARGIN = 10;

  /** What is left of y. */
  enum Rest {
    NOTHING,
    NULL_VECTOR,
    UNRESOLVED
  }

  Rest rest = Rest.UNRESOLVED;

  // Each with the same for the present direction. The sample is in the caller's units.
  private double gain;
  private double directionGain;
  private final double[] sample;
  private double[] directionSample;

  private double lastResidual = Double.POSITIVE_INFINITY;
  private double lastLength = Double.POSITIVE_INFINITY;

  Probe(ScaledMatrix matrix, RandomGenerator random) {
    super(
        matrix, 0, Vectors.times(matrix.weights, Vectors.gaussian(random, matrix.weights.length)));
    sample = new double[x.length];
    directionSample = x;
  }

  /** Returns about the inverse of the smallest eigenvalue of BᵀB that is not zero, or more. */
  double inverseCurvature() {
    return isFinished && rest == Rest.UNRESOLVED
        ? Math.max(gain, Math.pow(matrix.nullShare, -2))
        : gain;
  }

  /** Returns about how far a gradient of the norm 1 can move an entry of x. */
  double ownInverseCurvature() {
    double bound = Vectors.maxNorm(matrix.weights) * inverseCurvature();
    return rest == Rest.UNRESOLVED
        ? bound
        : Math.min(bound, SAMPLE_MARGIN * Vectors.maxNorm(sample));
  }

  /** Returns how far the y that is left may be from the null space. */
  double impurity() {
    return nullResidual(x) * Math.sqrt(gain);
  }

  /** Rank is judged on columns of the norm 1, whatever the weights. */
  private double nullResidual(double[] at) {
    return matrix.nullShare * Vectors.norm(Vectors.times(matrix.norms, at));
  }

  @Override
  void review() {
    double length = matrix.length(x);
    rest =
        length <= VANISHED
            ? Rest.NOTHING
            : residual <= nullResidual(x) ? Rest.NULL_VECTOR : Rest.UNRESOLVED;
    isFinished =
        rest != Rest.UNRESOLVED || !(residual < lastResidual / 2 || length < lastLength / 2);
    lastResidual = Math.min(lastResidual, residual);
    lastLength = Math.min(lastLength, length);
    directionGain = 1;
    directionSample = x;
  }

  @Override
  void stepped(double alpha, double ratio) {
    gain += alpha * directionGain;
    Vectors.addMultiple(alpha, directionSample, sample);
    directionGain = 1 + ratio * directionGain;
    double[] next = corrected();
    Vectors.addMultiple(ratio, directionSample, next);
    directionSample = next;
  }

  @Override
  boolean wantsMore() {
    double[] ahead = corrected();
    return matrix.length(ahead) > VANISHED && residualAhead() > nullResidual(ahead) / 2;
  }

  @Override
  void reviewCorrection() {
    if (matrix.length(corrected()) <= VANISHED) {
      rest = Rest.NOTHING;
      isFinished = true;
    }
  }
}
