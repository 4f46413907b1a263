package org.sparsetune.internal.backend;

import org.sparsetune.internal.encode.Strategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.format.Schedule;

/** All that decides how a matrix is encoded and run. */
public record Recipe(Strategy strategy, Schedule schedule, Target target) {
  public int threads() {
    return target.threads();
  }
}
