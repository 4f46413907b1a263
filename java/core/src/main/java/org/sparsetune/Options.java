package org.sparsetune;

import static java.util.Objects.requireNonNull;

/** Settings for {@link Plan#tune(CsrMatrix, Options)}. Each setter returns a changed copy. */
public final class Options {
  private static final int MOST_THREADS = 4096;
  private static final long SOLVER_CALLS = 500;

  private final int threads;
  private final long expectedCalls;
  private final Backend backend;
  private final boolean reproducible;
  private final Selector selector;

  private Options(
      int threads, long expectedCalls, Backend backend, boolean reproducible, Selector selector) {
    this.threads = threads;
    this.expectedCalls = expectedCalls;
    this.backend = backend;
    this.reproducible = reproducible;
    this.selector = selector;
  }

  /** Returns options for a solver's few hundred calls, on all processors that the JVM may use. */
  public static Options defaults() {
    int processors = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
    return new Options(processors, SOLVER_CALLS, Backend.AUTO, false, Selector.FEATURES);
  }

  /**
   * Sets the most threads that a multiply uses, the caller's included. Small matrices use fewer.
   */
  public Options threads(int count) {
    if (count < 1 || count > MOST_THREADS) {
      throw new IllegalArgumentException(
          "threads must be in 1..%d, but is %d".formatted(MOST_THREADS, count));
    }
    return new Options(count, expectedCalls, backend, reproducible, selector);
  }

  public int threads() {
    return threads;
  }

  /** Sets how many multiplies the plan will do, and so how much tuning is worth. */
  public Options expectedCalls(long calls) {
    if (calls < 1) {
      throw new IllegalArgumentException("expectedCalls must be at least 1, but is " + calls);
    }
    return new Options(threads, calls, backend, reproducible, selector);
  }

  public long expectedCalls() {
    return expectedCalls;
  }

  public Options backend(Backend wanted) {
    return new Options(
        threads, expectedCalls, requireNonNull(wanted, "backend"), reproducible, selector);
  }

  public Backend backend() {
    return backend;
  }

  /**
   * Asks for the same bits on every machine, thread count and back end: each row is summed from
   * left to right, with no fused multiply-add.
   */
  public Options reproducible(boolean everywhere) {
    return new Options(threads, expectedCalls, backend, everywhere, selector);
  }

  public boolean reproducible() {
    return reproducible;
  }

  public Options selector(Selector wanted) {
    return new Options(
        threads, expectedCalls, backend, reproducible, requireNonNull(wanted, "selector"));
  }

  public Selector selector() {
    return selector;
  }

  @Override
  public String toString() {
    return "Options[threads=%d, expectedCalls=%d, backend=%s, reproducible=%s, selector=%s]"
        .formatted(threads, expectedCalls, backend, reproducible, selector);
  }
}
