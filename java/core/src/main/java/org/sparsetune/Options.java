package org.sparsetune;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.tune.Settings;

/** Settings for {@link Plan#tune(CsrMatrix, Options)}. Each setter returns a changed copy. */
public final class Options {
  private static final int MOST_THREADS = 4096;
  private static final long SOLVER_CALLS = 500;

  private final int threads;
  private final long expectedCalls;
  private final Backend backend;
  private final boolean reproducible;
  private final Selector selector;
  private final SelectorModel model;

  private Options(
      int threads,
      long expectedCalls,
      Backend backend,
      boolean reproducible,
      Selector selector,
      SelectorModel model) {
    this.model = model;
    this.threads = threads;
    this.expectedCalls = expectedCalls;
    this.backend = backend;
    this.reproducible = reproducible;
    this.selector = selector;
  }

  /** Returns the processors that the JVM may use, without the cost of loading a model. */
  static int defaultThreads() {
    return Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
  }

  /** Returns options for a solver's few hundred calls, on all processors that the JVM may use. */
  public static Options defaults() {
    return new Options(
        defaultThreads(),
        SOLVER_CALLS,
        Backend.AUTO,
        false,
        Selector.FEATURES,
        SelectorModel.shipped());
  }

  /**
   * Sets the most threads that a multiply uses, the caller's included. Small matrices use fewer.
   */
  public Options threads(int count) {
    if (count < 1 || count > MOST_THREADS) {
      throw new IllegalArgumentException(
          "threads must be in 1..%d, but is %d".formatted(MOST_THREADS, count));
    }
    return new Options(count, expectedCalls, backend, reproducible, selector, model);
  }

  public int threads() {
    return threads;
  }

  /**
   * Sets how many multiplies the plan will do, and so how much tuning is worth. Below 20, the plan
   * runs CSR at once. From 100,000, it times a few recipes, and its bits can differ between runs.
   */
  public Options expectedCalls(long calls) {
    if (calls < 1) {
      throw new IllegalArgumentException("expectedCalls must be at least 1, but is " + calls);
    }
    return new Options(threads, calls, backend, reproducible, selector, model);
  }

  public long expectedCalls() {
    return expectedCalls;
  }

  public Options backend(Backend wanted) {
    return new Options(
        threads, expectedCalls, requireNonNull(wanted, "backend"), reproducible, selector, model);
  }

  public Backend backend() {
    return backend;
  }

  /**
   * Asks for the same bits on every machine, thread count and back end: each row is summed from
   * left to right, with no fused multiply-add.
   */
  public Options reproducible(boolean everywhere) {
    return new Options(threads, expectedCalls, backend, everywhere, selector, model);
  }

  public boolean reproducible() {
    return reproducible;
  }

  public Options selector(Selector wanted) {
    return new Options(
        threads, expectedCalls, backend, reproducible, requireNonNull(wanted, "selector"), model);
  }

  public Selector selector() {
    return selector;
  }

  /** Sets the model by which {@link Selector#FEATURES} names the bottleneck. */
  public Options model(SelectorModel trained) {
    return new Options(
        threads, expectedCalls, backend, reproducible, selector, requireNonNull(trained, "model"));
  }

  public SelectorModel model() {
    return model;
  }

  Settings settings(Precision precision) {
    Settings.Method method = Settings.Method.valueOf(selector.name());
    return new Settings(
        threads, expectedCalls, reproducible, method, model.model, backend.choose(), precision);
  }

  @Override
  public String toString() {
    return "Options[threads=%d, expectedCalls=%d, backend=%s, reproducible=%s, selector=%s]"
        .formatted(threads, expectedCalls, backend, reproducible, selector);
  }
}
