package org.sparsetune.internal.runtime;

/** Numbered tasks for the workers. */
@FunctionalInterface
public interface Job {
  /**
   * Runs one task.
   *
   * @param member below {@link Workers#members}; no two threads of a job use one number at a time,
   *     so it can index scratch memory
   */
  void run(int task, int member);
}
