package org.sparsetune.internal.runtime;

/**
 * Takes the workers' place, to run each task on the caller's thread and time it. The benchmarks
 * replay those times on more cores than the machine has.
 */
public interface Recorder {
  /** Returns the number of processors that work is to be cut for. */
  int processors();

  /** Runs tasks that would have been shared among some threads. */
  void phase(Job job, int first, int count, int threads);

  /** Runs the tasks of a {@link TaskTree}. */
  void tree(Job job, int[] parent, boolean isUpward, int threads);

  /** Runs the pieces of a loop that a task of a tree opened. */
  void loop(Job piece, int count);
}
