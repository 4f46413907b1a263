package org.sparsetune.internal.eigen;

/** A square matrix that multiplies blocks of vectors. */
@FunctionalInterface
public interface BlockOperator {
  /** Sets Y = factor A X. Y may be X. */
  void multiply(double factor, Block x, Block y);
}
