package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;

/**
 * What a caller asks of a solve.
 *
 * @param sharesLimit whether the limit holds for all of a solve's trials together
 * @param patience a run is given up once its residual falls too slowly to meet the tolerance within
 *     so many iterations
 */
public record Controls(
    double tolerance,
    double absoluteTolerance,
    int maxIterations,
    boolean sharesLimit,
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
    this(tolerance, absoluteTolerance, limit, false, new Watch(listener));
  }

  /** Takes the caller's listener behind its watch. */
  public Controls(
      double tolerance, double absoluteTolerance, int limit, boolean sharesLimit, Watch watch) {
    this(tolerance, absoluteTolerance, limit, sharesLimit, Integer.MAX_VALUE, watch, watch);
  }

  /** Returns those for a solve that only checks an answer, which a low limit does not cut short. */
  Controls forCheck() {
    return new Controls(
        tolerance,
        0,
        Math.max(maxIterations, MIN_DEFAULT_LIMIT),
        false,
        patience,
        watch.ofChecks,
        watch);
  }

  /** Returns whether a probe that failed under other controls would fail under these too. */
  boolean checksAlike(@Nullable Controls other) {
    return other != null
        && tolerance == other.tolerance
        && patience == other.patience
        && forCheck().maxIterations == other.forCheck().maxIterations;
  }

  /**
   * Returns those for a trial after some iterations. Its listener should pass each further one on.
   */
  public Controls forTrial(double goal, int earlier, int budget, Listener referee) {
    int limit = maxIterations - (sharesLimit ? earlier : 0);
    return new Controls(goal, absoluteTolerance, limit, false, budget, referee, watch);
  }

  /** Returns whether so many iterations leave none for another trial. */
  public boolean areUsedUp(int iterations) {
    return sharesLimit && iterations >= maxIterations;
  }

  Controls withLimit(int limit) {
    return new Controls(tolerance, absoluteTolerance, limit, false, patience, listener, watch);
  }

  public static int defaultLimit(int cols) {
    return Math.clamp(10L * cols, MIN_DEFAULT_LIMIT, 100_000);
  }

  /** Returns the relative error that a converged solve stays under. */
  public double errorBound() {
    return DEFAULT_ERROR_BOUND * Math.max(1, tolerance / DEFAULT_TOLERANCE);
  }
}
