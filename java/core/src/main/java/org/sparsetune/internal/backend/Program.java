package org.sparsetune.internal.backend;

import org.sparsetune.internal.format.Task;

/** A matrix's encoded tasks, in the form that one back end runs. */
public interface Program extends AutoCloseable {
  /** Takes over some tasks: {@code batch[i]} becomes task {@code first + i * stride}. */
  void store(Task[] batch, int first, int stride, int threads);

  /** Ends the storing. */
  void seal(int taskCount);

  long bytes();

  /** Returns a copy of this {@link Template}'s program, with values in place of their marks. */
  Program poured(double[] values, int threads);

  /**
   * Copies each value of a program that this one poured back to the position that its mark names.
   */
  void drain(Program poured, double[] values);

  /** Returns the state for one call at a time. */
  Call newCall(Outline outline);

  @Override
  void close();
}
