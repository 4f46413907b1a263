package org.sparsetune.internal.eigen;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;

/**
 * Asks for the smallest eigenvalues of A x = λ M x. The largest are the smallest of -A.
 *
 * @param mass null for the identity
 * @param normwise 0 if rounding is judged by the rows that a vector touches; or else the size of
 *     every product's terms, over the outermost eigenvalue
 */
record Problem(
    Blocks blocks,
    ProbedMatrix matrix,
    @Nullable ProbedMatrix mass,
    int wanted,
    double tolerance,
    double normwise,
    RandomVectors random) {

  /** Returns the wanted pairs and a few more, which keep the last from converging slowly. */
  int kept() {
    return (int) Math.min(blocks.rows(), (long) wanted + Math.max(3, wanted / 5));
  }

  double massFactor() {
    return mass == null ? 1 : mass.factor();
  }

  boolean isBadlyScaled() {
    return matrix.isBadlyScaled() || (mass != null && mass.isBadlyScaled());
  }

  /**
   * Returns the error that leaves a scaled eigenvalue three digits, or is nothing beside any row.
   */
  double errorBound(double value) {
    double lightest = mass == null ? matrix.lightest : matrix.lightestOver(mass);
    return Targets.errorBound(tolerance, value, lightest);
  }

  /** Returns the eigenvalue of the given matrices for one of the scaled ones. */
  double unscaled(double value) {
    return Math.copySign(1, matrix.factor())
        * Math.scalb(value, Math.getExponent(massFactor()) - Math.getExponent(matrix.factor()));
  }
}
