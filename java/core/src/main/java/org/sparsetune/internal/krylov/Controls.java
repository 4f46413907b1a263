package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;

/**
 * What a caller asks of a solve.
 *
 * @param patience a run is given up once its residual falls too slowly to meet the tolerance within
 *     so many iterations
 */
public record Controls(
    double tolerance,
    double absoluteTolerance,
    int maxIterations,
    int patience,
    Listener listener,
    Watch watch) {
  /** Hears of each iteration and its relative residual, and returns whether to go on. */
  public interface Listener {
    Listener NONE = (_, _) -> true;

    boolean proceed(int iteration, double residual);
  }

  public static final double DEFAULT_TOLERANCE = 1e-8;

  private static final double DEFAULT_ERROR_BOUND = 1e-3;
  private static final int MIN_DEFAULT_LIMIT = 1000;

  public Controls(double tolerance, double absoluteTolerance, int limit, Listener listener) {
    this(tolerance, absoluteTolerance, limit, new Watch(listener));
  }

  private Controls(double tolerance, double absoluteTolerance, int limit, Watch watch) {
    this(tolerance, absoluteTolerance, limit, Integer.MAX_VALUE, watch, watch);
  }

  /** Returns those for a solve that only checks an answer, which a low limit does not cut short. */
  Controls forCheck() {
    return new Controls(
        tolerance, 0, Math.max(maxIterations, MIN_DEFAULT_LIMIT), patience, watch.ofChecks, watch);
  }

  /** Returns whether a probe that failed under other controls would fail under these too. */
  boolean checksAlike(@Nullable Controls other) {
    return other != null
        && tolerance == other.tolerance
        && patience == other.patience
        && forCheck().maxIterations == other.forCheck().maxIterations;
  }

  /** Returns those for one of several tries, whose listener should pass each iteration on. */
  public Controls forTrial(int limit, int budget, Listener referee) {
    return new Controls(tolerance, absoluteTolerance, limit, budget, referee, watch);
  }

  public Controls withTolerance(double next) {
    return new Controls(next, absoluteTolerance, maxIterations, patience, listener, watch);
  }

  public Controls withLimit(int limit) {
    return forTrial(limit, patience, listener);
  }

  public static int defaultLimit(int cols) {
    return Math.clamp(10L * cols, MIN_DEFAULT_LIMIT, 100_000);
  }

  /** Returns the relative error that a converged solve stays under. */
  public double errorBound() {
    return DEFAULT_ERROR_BOUND * Math.max(1, tolerance / DEFAULT_TOLERANCE);
  }
}
