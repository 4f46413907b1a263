package org.sparsetune;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.algebra.RepeatableProduct;
import org.sparsetune.internal.matrix.Csr;

/**
 * A product of two matrices that is computed again and again with new values, as in a time loop.
 * The first call finds the result's pattern and keeps it. Later calls only compute values, and give
 * the same bits as a first call would.
 */
public final class RepeatedProduct implements AutoCloseable {
  private final RepeatableProduct product;
  private boolean closed;

  private RepeatedProduct(RepeatableProduct product) {
    this.product = product;
  }

  /** Returns the product A B, whose operands are A and B. */
  public static RepeatedProduct times() {
    return new RepeatedProduct(RepeatableProduct.times());
  }

  /** Returns the product P<sup>T</sup> A P, whose operands are a square A and P. */
  public static RepeatedProduct galerkin() {
    return new RepeatedProduct(RepeatableProduct.galerkin());
  }

  /**
   * Returns the product of two operands, for the caller to close.
   *
   * @throws IllegalArgumentException if their shapes do not fit, or if a pattern is not that of the
   *     first call
   */
  public synchronized CsrMatrix of(CsrMatrix first, CsrMatrix second) {
    if (closed) {
      throw new IllegalStateException("the product is closed");
    }
    try (Csr left = requireNonNull(first, "first").borrow();
        Csr right = requireNonNull(second, "second").borrow()) {
      return new CsrMatrix(product.apply(left, right, Options.defaultThreads()));
    }
  }

  /** Frees the patterns that it keeps. Its results stay open. */
  @Override
  public synchronized void close() {
    closed = true;
    product.close();
  }
}
