package org.sparsetune.internal.format.tile;

/** All that decides how a matrix is encoded and run. */
public record Recipe(Strategy strategy, Schedule schedule, Target target) {
  /** Takes the library's own workers. */
  public Recipe(Strategy strategy, Target target) {
    this(strategy, Schedule.WORK_STEALING, target);
  }

  public int threads() {
    return target.threads();
  }
}
