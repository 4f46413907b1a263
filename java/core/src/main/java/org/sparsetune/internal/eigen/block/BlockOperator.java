package org.sparsetune.internal.eigen.block;

/** An operator on blocks of vectors. {@link BlockProduct} makes one of any other operator. */
@FunctionalInterface
public interface BlockOperator {
  /** Sets Y = factor A X. Y may be X. */
  void multiply(double factor, Block x, Block y);
}
