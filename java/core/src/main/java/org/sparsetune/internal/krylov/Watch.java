package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Status;

/**
 * Stands before the caller's listener for one call. A check's iterations are not reported, but a
 * long check repeats the last report now and then, so that the listener can still cancel.
 */
public final class Watch implements Controls.Listener {
  private static final int CHECK_ITERATIONS_PER_REPORT = 1000;

  /** Hears the iterations of the checks. */
  final Controls.Listener ofChecks = this::proceedWithCheck;

  private final Controls.Listener caller;
  private int lastIteration;
  private double lastResidual = 1;
  private boolean wasCheckCancelled;

  public Watch(Controls.Listener caller) {
    this.caller = caller;
  }

  @Override
  public boolean proceed(int iteration, double residual) {
    lastIteration = iteration;
    lastResidual = residual;
    return !wasCheckCancelled && caller.proceed(iteration, residual);
  }

  private boolean proceedWithCheck(int iteration, double residual) {
    if (iteration % CHECK_ITERATIONS_PER_REPORT == 0) {
      wasCheckCancelled = !proceed(lastIteration, lastResidual);
    }
    return !wasCheckCancelled;
  }

  /** Returns why the checks were cut short, so that they prove nothing, or null. */
  @Nullable Status cutShort() {
    if (Thread.currentThread().isInterrupted()) {
      return Status.INTERRUPTED;
    }
    return wasCheckCancelled ? Status.CANCELLED : null;
  }
}
