package org.sparsetune.internal.backend;

import org.sparsetune.internal.format.Task;

/** A matrix's encoded tasks, in the form that one back end runs. */
public interface Program extends AutoCloseable {
  /** Takes over some tasks: {@code batch[i]} becomes task {@code first + i * stride}. */
  void store(Task[] batch, int first, int stride, int threads);

  /** Ends the storing. */
  void seal(int taskCount);

  long bytes();

  /**
   * Returns the state for one call at a time.
   *
   * @param taskRows the most rows that a task writes
   */
  Call newCall(int workLength, int taskRows, int members);

  @Override
  void close();
}
