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
 * @param resolution the error that is nothing beside the rows, and so is allowed to any value
 * @param zero the error that is allowed to a value which cannot be told from zero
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
    double resolution,
    double zero,
    double horizon,
    int parts,
    RandomVectors random) {

  /** Beyond so many times the usual ratio of the rows, A is lost in the rounding of A - σ M. */
  private static final double INFINITE = 1e11;

  /** An error under this share of the rows is nothing beside them. */
  private static final double RESOLUTION = 1e-11;

  /** A value within so many times its error of zero cannot be told from that. */
  private static final double INDISTINCT = 4;

  /**
   * Takes the entries if they are at hand, and the problem of which this is an unconnected part.
   */
  static Problem of(
      Blocks blocks,
      ProbedMatrix a,
      @Nullable ProbedMatrix m,
      @Nullable StoredPencil stored,
      @Nullable Problem whole,
      int rank,
      boolean isBuckling,
      int wanted,
      SearchSettings settings) {
    double horizon =
        isBuckling || rank < blocks.rows()
            ? INFINITE * ProbedMatrix.median(a.ratiosOver(m))
            : Double.POSITIVE_INFINITY;
    double zero = isBuckling ? 0 : Targets.ZERO * a.lightestOver(m);
    double unit = Math.abs(a.factor());
    if (stored != null && !isBuckling && (a.isBadlyScaled() || whole != null)) {
      // What a weak link gives is no zero, although both of its rows may be heavy.
      double weakest = stored.weakestLink() * unit;
      if (weakest > 0) {
        zero *= Math.min(1, weakest / a.lightest);
        a.disregardLightRows(
            whole == null ? 0 : whole.matrix.lightest / Math.abs(whole.matrix.factor()) * unit);
      }
    }
    double lightest = a.lightestOver(m);
    return new Problem(
        blocks,
        a,
        m,
        rank,
        isBuckling,
        wanted,
        // A complex vector is a combination of some real ones, whose residuals add up.
        settings.tolerance / (settings.parts * settings.parts),
        0,
        lightest,
        whole == null
            ? RESOLUTION * lightest
            : Math.abs(whole.unscaled(whole.resolution)) * unit / (m == null ? 1 : m.factor()),
        zero,
        horizon,
        settings.parts,
        new RandomVectors(blocks, settings.seed));
  }

  /**
   * Returns the problem of -Aᵀ A, all of whose products carry some multiple of the usual rounding.
   */
  static Problem ofNormal(
      Blocks blocks,
      ProbedMatrix normal,
      int wanted,
      double tolerance,
      double normwise,
      long seed) {
    double lightest = normal.lightestOver(null);
    return new Problem(
        blocks,
        normal,
        null,
        blocks.rows(),
        false,
        wanted,
        tolerance,
        normwise,
        lightest,
        0,
        Targets.ZERO * lightest,
        Double.POSITIVE_INFINITY,
        1,
        new RandomVectors(blocks, seed));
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

  /** Returns the largest error that a scaled eigenvalue of some size may be allowed. */
  double errorBound(double value) {
    return Targets.errorBound(tolerance, value, Math.max(resolution, zero));
  }

  /** Returns whether an error leaves a value three digits, is nothing, or shows it to be zero. */
  boolean allows(double value, double error) {
    boolean isZero = Math.abs(value) <= INDISTINCT * error;
    return error <= (isZero ? errorBound(value) : Targets.errorBound(tolerance, value, resolution));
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
