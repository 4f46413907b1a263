package org.sparsetune.internal.eigen;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;

/**
 * The scaled problem A x = λ M x. An iteration seeks its smallest values, and the largest are the
 * smallest of -A.
 *
 * @param mass null for the identity
 * @param rank that of the inner product's matrix
 * @param isBuckling whether A is positive definite and gives the inner product, while M may be
 *     anything
 * @param normwise 0 if rounding is judged by the rows that a vector touches; or else the size of
 *     every product's terms, over the outermost eigenvalue
 * @param lightest the least ratio of a row's norm to that of the same row of the mass
 * @param horizon the size from which an eigenvalue counts as infinite
 * @param parts how many rows stand for one of the caller's
 */
record Problem(
    Blocks blocks,
    ProbedMatrix matrix,
    @Nullable ProbedMatrix mass,
    int rank,
    boolean isBuckling,
    int wanted,
    double tolerance,
    double normwise,
    double lightest,
    double horizon,
    int parts,
    RandomVectors random) {

  /** Beyond so many times the usual ratio of the rows, A is lost in the rounding of A - σ M. */
  private static final double INFINITE = 1e11;

  static Problem of(
      Blocks blocks,
      ProbedMatrix a,
      @Nullable ProbedMatrix m,
      int rank,
      boolean isBuckling,
      int wanted,
      SearchSettings settings) {
    double horizon =
        isBuckling || rank < blocks.rows()
            ? INFINITE * ProbedMatrix.median(a.ratiosOver(m))
            : Double.POSITIVE_INFINITY;
    // A complex vector is a combination of some real ones, whose residuals add up.
    double tolerance = settings.tolerance / (settings.parts * settings.parts);
    RandomVectors random = new RandomVectors(blocks, settings.seed);
    return new Problem(
        blocks,
        a,
        m,
        rank,
        isBuckling,
        wanted,
        tolerance,
        0,
        a.lightestOver(m),
        horizon,
        settings.parts,
        random);
  }

  /** Returns the wanted pairs and a few more, which keep the last from converging slowly. */
  int kept() {
    return (int) Math.min(rank, (long) wanted + Math.max(3, wanted / 5));
  }

  /** Returns the matrix of the inner product, or null for the identity. */
  @Nullable ProbedMatrix metric() {
    return isBuckling ? matrix : mass;
  }

  double massFactor() {
    return mass == null ? 1 : mass.factor();
  }

  boolean isBadlyScaled() {
    return matrix.isBadlyScaled() || (mass != null && mass.isBadlyScaled());
  }

  /** Returns whether M may be singular, so that some eigenvalues are infinite. */
  boolean hasInfiniteValues() {
    return horizon < Double.POSITIVE_INFINITY;
  }

  /**
   * Returns the error that leaves a scaled eigenvalue three digits, or is nothing beside any row.
   */
  double errorBound(double value) {
    return Targets.errorBound(tolerance, value, lightest);
  }

  /** Returns the eigenvalue of the given matrices for one of the scaled ones. */
  double unscaled(double value) {
    return Math.copySign(1, matrix.factor()) * Math.scalb(value, exponent());
  }

  double scaled(double value) {
    return Math.copySign(1, matrix.factor()) * Math.scalb(value, -exponent());
  }

  private int exponent() {
    return Math.getExponent(massFactor()) - Math.getExponent(matrix.factor());
  }
}
