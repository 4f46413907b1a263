package org.sparsetune;

import java.util.Optional;
import org.sparsetune.internal.dense.Passes;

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

  /**
   * Sets y[v] = A x[v] for each vector. Override it if several products cost less together, as they
   * do on a cluster.
   */
  default void multiply(double[][] x, double[][] y) {
    Passes.checkCounts(x, y);
    for (int v = 0; v < x.length; v++) {
      multiply(x[v], y[v]);
    }
  }

  /** Sets y[v] = A<sup>T</sup> x[v] for each vector. */
  default void multiplyTransposed(double[][] x, double[][] y) {
    Passes.checkCounts(x, y);
    for (int v = 0; v < x.length; v++) {
      multiplyTransposed(x[v], y[v]);
    }
  }

  /**
   * Returns whether a call costs much however few vectors it has, as a job on a cluster does. The
   * eigensolvers then make few calls with many vectors, which takes more products in all.
   */
  default boolean hasCostlyCalls() {
    return false;
  }

  /** Sets y = A x for a square A, and returns the dot product of x and y. */
  default double multiplyDot(double[] x, double[] y) {
    multiply(x, y);
    return new Passes(1).dot(x, y);
  }

  /** Returns the plan that this operator is, if any. Only a plan can take new values. */
  default Optional<Plan> asPlan() {
    return Optional.empty();
  }

  /**
   * Returns whether this operator stands for the same matrix all its life, as a plan does. If not,
   * a solver spends one product in each solve on checking what it knows of the rows' norms.
   */
  default boolean isImmutable() {
    return asPlan().isPresent();
  }
}
