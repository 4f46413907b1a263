package org.sparsetune.internal.direct.factors;

/**
 * Complete factors of square matrices that share one pattern. Making one analyses the pattern, and
 * {@link #factorise} does the numeric work. One thread uses it at a time. All vectors are in the
 * matrix's own numbering and units.
 */
public interface Factorisation extends AutoCloseable {
  /**
   * Replaces the factors by those for some finite values, which are listed row by row.
   *
   * @return false if this kind of factors does not suit the values, and another must take over
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  boolean factorise(double[] values);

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
