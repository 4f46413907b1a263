package org.sparsetune.internal.format;

import java.util.Locale;

/** Which threads run a plan's tasks. The choice never changes a result. */
public enum Schedule {
  // The OpenMP schedules, in the order of st_schedule.
  STATIC,
  DYNAMIC,
  GUIDED,
  AUTO,
  /** The library's own workers. */
  CREW;

  public String label() {
    return this == CREW ? "work stealing" : "OpenMP " + name().toLowerCase(Locale.ROOT);
  }
}
