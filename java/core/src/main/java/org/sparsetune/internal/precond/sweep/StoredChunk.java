package org.sparsetune.internal.precond.sweep;

/** A chunk's slices, ready for a kernel. */
interface StoredChunk {
  /** Sets its rows of y = plus - minus + A x, in order. Any of the vectors may be y. */
  void run(SweepVector plus, SweepVector minus, SweepVector x, SweepVector y);

  /** Does the transpose of {@code run(x, NONE, x, x)}: it adds to x at the columns, in reverse. */
  void runTransposed(SweepVector x);
}
