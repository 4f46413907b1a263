package org.sparsetune.internal.auto;

/** Spaces the tries of something that keeps failing. Each waits twice as long as the one before. */
final class Backoff {
  private long waited;
  private long wait = 1;

  /** Counts a chance, and returns whether to take it. */
  boolean isDue() {
    if (++waited < wait) {
      return false;
    }
    waited = 0;
    wait *= 2;
    return true;
  }

  void hearOfSuccess() {
    wait = 1;
  }
}
