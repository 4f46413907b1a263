package org.sparsetune.internal.spi;

/** Solves small dense symmetric eigenproblems. The module {@code sparsetune-eigen} provides it. */
public interface DenseEigensolver {
  /**
   * Returns the eigenvalues of a finite symmetric matrix in any order, and replaces row j of the
   * matrix by the unit eigenvector of value j. Threads may call it at once.
   */
  double[] decompose(double[][] matrix);
}
