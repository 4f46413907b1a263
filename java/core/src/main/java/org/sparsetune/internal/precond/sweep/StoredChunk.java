package org.sparsetune.internal.precond.sweep;

import org.sparsetune.internal.dense.DenseVector;

/** A chunk's slices, ready for a kernel. */
interface StoredChunk {
  /** Sets its rows of y = plus - minus + A x, in order. Any of the vectors may be y. */
  void run(DenseVector plus, DenseVector minus, DenseVector x, DenseVector y);

  /** Does the transpose of {@code run(x, NONE, x, x)}: it adds to x at the columns, in reverse. */
  void runTransposed(DenseVector x);
}
