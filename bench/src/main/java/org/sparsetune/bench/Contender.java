package org.sparsetune.bench;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Explanation;

/**
 * One way to multiply a problem, ready to run. A peer may enter several under one name, and its
 * best one counts.
 *
 * @param setupSeconds what its tuning or optimising took
 * @param explanation for plans only
 */
record Contender(
    String name,
    Runnable multiply,
    Supplier<double[]> product,
    Runnable close,
    double setupSeconds,
    @Nullable Explanation explanation) {

  /** A contender that writes the problem's y and holds only heap memory. */
  static Contender onHeap(String name, Problem problem, Runnable multiply) {
    return new Contender(name, multiply, () -> problem.y, () -> {}, 0, null);
  }
}
