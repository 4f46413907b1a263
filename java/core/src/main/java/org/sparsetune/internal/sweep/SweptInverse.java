package org.sparsetune.internal.sweep;

/**
 * An inverse, exact or approximate, that works on vectors in its own order and scale. It has work
 * vectors, so one thread may use it at a time.
 */
public interface SweptInverse extends AutoCloseable {
  Scales scales();

  /** Returns the row of the given matrix that is at a place. */
  int rowAt(int place);

  /** Returns the most right-hand sides that it takes at once: 1 or {@link SweepVector#WIDE}. */
  default int mostWidth() {
    return 1;
  }

  /** Returns where the right-hand sides go. */
  SweepVector input(int width);

  /** Solves for the input of that width, and returns where the solution is. */
  SweepVector solve(int width);

  @Override
  void close();
}
