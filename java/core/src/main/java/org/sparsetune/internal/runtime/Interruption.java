package org.sparsetune.internal.runtime;

import java.util.concurrent.CancellationException;

/** Ends long work when the thread that asked for it is interrupted. */
public final class Interruption {
  private Interruption() {}

  /**
   * Workers pass their job's caller, whose flag stays set.
   *
   * @throws CancellationException if the caller has been interrupted
   */
  public static void check(Thread caller) {
    if (caller.isInterrupted()) {
      throw new CancellationException("the thread was interrupted");
    }
  }
}
