package org.sparsetune.internal.eigen;

import java.util.Arrays;
import org.sparsetune.internal.eigen.block.Block;

/**
 * How small the residuals r = A x - λ M x must be: the tolerance times |λ| ‖M x‖, or else the
 * rounding in the products, which is all that a zero eigenvalue can reach.
 */
final class Targets {
  /** An iteration aims this close to the rounding of the products. */
  static final double AIM = 4 * Math.ulp(1.0);

  /** It is content with this once it gets no further. */
  static final double CONTENT = 512 * Math.ulp(1.0);

  /** The largest relative error of a converged value. */
  static final double MAX_ERROR = 1e-3;

  /**
   * A zero has no digits, so it may have the rounding of a row that does not dwarf the lightest.
   */
  static final double ZERO = CONTENT * ProbedMatrix.MAX_SPREAD;

  final double[] massNorms;
  private final double tolerance;
  private final double[] terms;
  private final double[] massTerms;

  /** Takes the size of the matrix, for vectors that are not at hand and have no mass. */
  Targets(Problem problem, double matrixNorm) {
    tolerance = problem.tolerance();
    terms = new double[problem.wanted()];
    Arrays.fill(terms, Math.max(1, problem.normwise()) * matrixNorm);
    massNorms = ones(terms.length);
    massTerms = massNorms;
  }

  private static double[] ones(int count) {
    double[] ones = new double[count];
    Arrays.fill(ones, 1);
    return ones;
  }

  /** Takes the wanted vectors, their products with the mass, and the first one's value. */
  Targets(Problem problem, Block x, Block massProducts, double outermost) {
    tolerance = problem.tolerance();
    double least = problem.normwise() * Math.abs(outermost);
    terms = problem.matrix().termSizes(x);
    Arrays.setAll(terms, j -> Math.max(terms[j], least));
    ProbedMatrix mass = problem.mass();
    if (mass == null) {
      massNorms = ones(x.count());
      massTerms = massNorms;
    } else {
      massNorms = problem.blocks().norms(massProducts);
      massTerms = mass.termSizes(x);
    }
  }

  /** Returns the largest error that rounding may excuse in a value, which is at least a floor. */
  static double errorBound(double tolerance, double value, double floor) {
    return Math.max(Math.max(MAX_ERROR, tolerance) * Math.abs(value), floor);
  }

  /** Returns how many times a residual's norm exceeds the aim. */
  double excess(int pair, double value, double residual) {
    return residual == 0 ? 0 : residual / target(pair, value, AIM);
  }

  boolean accepts(int pair, double value, double residual) {
    return residual <= target(pair, value);
  }

  /** Returns the largest residual that is accepted. */
  double target(int pair, double value) {
    return target(pair, value, CONTENT);
  }

  /** Returns whether a residual could be the rounding that products of some size have left. */
  boolean couldBeRounding(int pair, double value, double residual, double productSize) {
    return accepts(pair, value, residual) || residual <= CONTENT * productSize * massNorms[pair];
  }

  /** Returns the size below which an eigenvalue's sign means nothing. */
  double valueRounding(int pair) {
    return CONTENT * terms[pair] / massNorms[pair];
  }

  private double target(int pair, double value, double rounding) {
    double size = Math.abs(value);
    return Math.max(
        tolerance * size * massNorms[pair], rounding * (terms[pair] + size * massTerms[pair]));
  }
}
