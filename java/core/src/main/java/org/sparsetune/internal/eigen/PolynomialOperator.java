package org.sparsetune.internal.eigen;

/** A matrix in this machine's memory, whose products may cost less than orthogonalising them. */
public interface PolynomialOperator extends BlockOperator {
  /** Returns the odd number of products that should share one orthogonalisation. */
  int usefulDegree();

  /** Sets Y = p(factor A) X. */
  void multiply(Chebyshev polynomial, double factor, Block x, Block y);
}
