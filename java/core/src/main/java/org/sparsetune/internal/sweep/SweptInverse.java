package org.sparsetune.internal.sweep;

/**
 * An inverse, exact or approximate, that works on vectors in its own order and scale. It has work
 * vectors, so one thread may use it at a time.
 */
public interface SweptInverse extends AutoCloseable {
  Scales scales();

  /** Returns the row of the given matrix that is at a place. */
  int rowAt(int place);

  /** Returns where the right-hand side goes. */
  SweepVector input();

  /** Solves for the input, and returns where the solution is. */
  SweepVector solve();

  @Override
  void close();
}
