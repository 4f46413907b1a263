package org.sparsetune.internal.eigen;

import org.jspecify.annotations.Nullable;

/**
 * Asks for the smallest eigenvalues of A x = λ M x. The largest are the smallest of -A.
 *
 * @param mass null for the identity
 * @param isNormwise whether the rounding of the outermost eigenvalue is small enough for all
 */
public record Problem(
    Blocks blocks,
    ProbedMatrix matrix,
    @Nullable ProbedMatrix mass,
    int wanted,
    double tolerance,
    boolean isNormwise,
    RandomVectors random) {

  /** Returns the wanted pairs and a few more, which keep the last from converging slowly. */
  public int kept() {
    return (int) Math.min(blocks.rows(), (long) wanted + Math.max(3, wanted / 5));
  }

  public double massFactor() {
    return mass == null ? 1 : mass.factor();
  }

  /** Returns the eigenvalue of the given matrices for one of the scaled ones. */
  public double unscaled(double value) {
    return Math.copySign(1, matrix.factor())
        * Math.scalb(value, Math.getExponent(massFactor()) - Math.getExponent(matrix.factor()));
  }
}
