package org.sparsetune.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Explanation;
import org.sparsetune.internal.runtime.Stopwatch;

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

  /** What a peer is told to expect, so that it optimises all that it can. */
  static final int MANY_CALLS = 1_000_000;

  private static final int TRIES = 4;

  /** A contender that writes the problem's y and holds only heap memory. */
  static Contender onHeap(String name, Problem problem, Runnable multiply) {
    return new Contender(name, multiply, () -> problem.y, () -> {}, 0, null);
  }

  /** Returns the contender that multiplies fastest, and closes the others. */
  static Contender fastest(List<Contender> variants) {
    if (variants.size() == 1) {
      return variants.getFirst();
    }
    Jit.settle(variants.stream().map(Contender::multiply).toList());
    List<Double> seconds = variants.stream().map(v -> Stopwatch.best(TRIES, v.multiply())).toList();
    List<Contender> others = new ArrayList<>(variants);
    Contender best = others.remove(seconds.indexOf(Collections.min(seconds)));
    others.forEach(slower -> slower.close().run());
    return best;
  }

  /** Throws unless the product is right. */
  void verify(Problem problem, Operation operation) {
    Arrays.fill(problem.y, 1e6);
    multiply.run();
    operation.verify(name, problem, product.get());
  }
}
