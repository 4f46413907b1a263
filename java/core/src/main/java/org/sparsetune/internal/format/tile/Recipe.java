package org.sparsetune.internal.format.tile;

/**
 * All that decides how a matrix is encoded and run.
 *
 * @param renumbered whether to encode it in a breadth-first numbering, where that is possible
 */
public record Recipe(Strategy strategy, boolean renumbered, Schedule schedule, Target target) {
  public Recipe(Strategy strategy, Schedule schedule, Target target) {
    this(strategy, false, schedule, target);
  }

  /** Takes the library's own workers. */
  public Recipe(Strategy strategy, Target target) {
    this(strategy, Schedule.WORK_STEALING, target);
  }

  public int threads() {
    return target.threads();
  }
}
