package org.sparsetune;

import org.sparsetune.internal.threads.Passes;

/** Anything that multiplies a vector: a {@link Plan}, or an operator of your own. */
public interface LinearOperator {
  int rows();

  int cols();

  /** Sets y = A x, without reading y or changing x. */
  void multiply(double[] x, double[] y);

  /**
   * Sets y = A<sup>T</sup> x. Only least squares needs it.
   *
   * @throws UnsupportedOperationException unless it is overridden
   */
  default void multiplyTransposed(double[] x, double[] y) {
    throw new UnsupportedOperationException(getClass().getName() + " has no multiplyTransposed");
  }

  /** Sets y = A x for a square A, and returns the dot product of x and y. */
  default double multiplyDot(double[] x, double[] y) {
    multiply(x, y);
    return new Passes(1).dot(x, y);
  }

  /** Returns the most threads that work on this operator's vectors should use. */
  default int threads() {
    return Options.defaults().threads();
  }

  /**
   * Returns whether this operator stands for the same matrix all its life. If it does not, a solver
   * spends one product in each solve on checking what it knows of the rows' norms.
   */
  default boolean isImmutable() {
    return false;
  }

  /**
   * Returns a new plan for other values on this operator's pattern, which the caller closes.
   *
   * @throws UnsupportedOperationException unless it is overridden, as it is by {@link Plan}
   */
  default Plan withValues(double[] values) {
    throw new UnsupportedOperationException(
        getClass().getName() + " cannot take new values; give the solver a new operator instead");
  }
}
