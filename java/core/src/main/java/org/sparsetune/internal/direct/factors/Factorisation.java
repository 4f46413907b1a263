package org.sparsetune.internal.direct.factors;

/**
 * Complete factors of a square matrix. One thread uses them at a time. All vectors are in the
 * matrix's own numbering and units.
 *
 * <p>A complex matrix acts here as the real one of twice its size, on vectors with each real part
 * before its imaginary part. So its transpose is the adjoint, and each scale and each free unknown
 * stands twice.
 */
public interface Factorisation extends AutoCloseable {
  /** Returns 2 for a complex matrix, and else 1. */
  default int planes() {
    return 1;
  }

  /** Sets each x to the inverse of A, or of its transpose, times its b. An x may be its b. */
  void solve(double[][] b, double[][] x, boolean transposed);

  /** Returns r such that the entries r[i] a[i][j] c[j] peak at about 1 in each row and column. */
  double[] rowScales();

  /** Returns the c of {@link #rowScales}. */
  double[] columnScales();

  Determinant determinant();

  FactorSummary summary();

  /**
   * Returns one unknown for each dimension of the null space. Fixing them all would make the
   * solution unique. Factors that refuse singular matrices have none.
   */
  default int[] freeUnknowns() {
    return new int[0];
  }

  /**
   * Returns a combination of the null vectors of A, or of its transpose.
   *
   * @param weights one for each of the {@link #freeUnknowns}
   */
  default double[] nullVector(double[] weights, boolean transposed) {
    return new double[rowScales().length];
  }

  @Override
  void close();
}
