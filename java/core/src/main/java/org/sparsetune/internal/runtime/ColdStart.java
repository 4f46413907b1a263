package org.sparsetune.internal.runtime;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Whether small matrices still do without the native library. Loading it, and the tuner, takes a
 * new JVM some 0.4 s. So they wait until plain Java multiplies have taken about as long.
 */
public final class ColdStart {
  private static final AtomicLong ENTRIES_LEFT = new AtomicLong(300_000_000);

  private ColdStart() {}

  public static boolean isOn() {
    return ENTRIES_LEFT.get() > 0;
  }

  /** Counts a multiply in plain Java. */
  public static void spend(long entries) {
    ENTRIES_LEFT.addAndGet(-entries);
  }

  /** Notes that the library is being loaded, so that nothing is left to save. */
  static void end() {
    ENTRIES_LEFT.set(0);
  }
}
