package org.sparsetune.internal.algebra;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;

/**
 * The matrices of a product {@code left × middle × right}.
 *
 * @param middle null in a product of two
 */
record Factors(Csr left, @Nullable Csr middle, Csr right) {
  /** Returns the matrix whose rows the left one's columns name. */
  Csr second() {
    return middle == null ? right : middle;
  }

  long entries() {
    return left.nonzeros() + (middle == null ? 0 : middle.nonzeros()) + right.nonzeros();
  }
}
