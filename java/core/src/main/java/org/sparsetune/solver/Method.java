package org.sparsetune.solver;

/**
 * An iteration. {@link Run} starts it from a true residual, and again if that still is too large.
 */
interface Method {
  /** Returns its name in lower case. */
  String name();

  /** Adds to x a correction for the run's residual, until the run says to stop. */
  void iterate(Run run);

  /** Returns whether it minimises the residual for any shape, and takes no preconditioner. */
  default boolean isLeastSquares() {
    return false;
  }

  default boolean needsSymmetry() {
    return false;
  }

  /** Begins a solve. */
  default void prepare(Run run) {}

  /** Returns whether x is as good as any, although a residual remains. */
  default boolean hasOptimum(Run run) {
    return false;
  }

  /** Drops whatever it has learnt of the operator. */
  default void forget() {}
}
