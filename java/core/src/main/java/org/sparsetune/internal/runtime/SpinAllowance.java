package org.sparsetune.internal.runtime;

/**
 * How long an idle worker may spin before it sleeps. It earns that time by working, so a solver's
 * workers stay awake through its serial steps, and an occasional multiply burns little more than it
 * takes.
 */
final class SpinAllowance {
  /** About what it costs to sleep and be woken. */
  private static final long MIN_NANOS = 100_000;

  private static final long MAX_NANOS = 2_000_000;

  /** A longer round of spins was spent waiting for a processor, which costs nobody anything. */
  private static final long LONGEST_ROUND_NANOS = 10_000;

  // The worker spins while either is left.
  private long earned;
  private long granted;
  private long since;

  void wake() {
    since = System.nanoTime();
    earned = 0;
    granted = MIN_NANOS;
  }

  /** Counts the time since the last call as work. */
  void earn() {
    earned = Math.min(Math.max(earned, 0) + elapsed(), MAX_NANOS);
    granted = MIN_NANOS;
  }

  /** Counts the time since the last call as spinning, and returns whether any is left. */
  boolean spendRound() {
    long spent = Math.min(elapsed(), LONGEST_ROUND_NANOS);
    earned -= spent;
    granted -= spent;
    return earned > 0 || granted > 0;
  }

  private long elapsed() {
    long before = since;
    since = System.nanoTime();
    return since - before;
  }
}
