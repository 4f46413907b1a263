package org.sparsetune.internal.runtime;

/** Times short actions. */
public final class Stopwatch {
  private static final long RESOLVED_NANOS = 50_000;

  private Stopwatch() {}

  /**
   * Returns the seconds of one run, from the fastest of several batches that the clock resolves.
   */
  public static double best(int batches, Runnable action) {
    double best = Double.POSITIVE_INFINITY;
    int runs = 1;
    for (int done = 0; done < batches; ) {
      long start = System.nanoTime();
      for (int i = 0; i < runs; i++) {
        action.run();
      }
      long nanos = System.nanoTime() - start;
      if (nanos < RESOLVED_NANOS) {
        runs *= 2;
      } else {
        best = Math.min(best, nanos * 1e-9 / runs);
        done++;
      }
    }
    return best;
  }
}
