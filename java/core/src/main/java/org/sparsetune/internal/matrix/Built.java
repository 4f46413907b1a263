package org.sparsetune.internal.matrix;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The matrix that a builder last made, which stands in for its entries. A builder owns a small one.
 * It does not own a large one, or closing that matrix would free nothing.
 */
final class Built {
  private static final long MAX_OWNED_ENTRIES = 250_000;

  private @Nullable Csr matrix;

  private static boolean isOwned(Csr matrix) {
    return matrix.nonzeros() <= MAX_OWNED_ENTRIES;
  }

  boolean isSet() {
    return matrix != null;
  }

  void set(@Nullable Csr latest) {
    if (matrix != null && isOwned(matrix)) {
      matrix.close();
    }
    matrix = latest != null && isOwned(latest) ? latest.share() : latest;
  }

  Csr share() {
    Csr shared = requireNonNull(matrix).tryShare();
    if (shared == null) {
      throw new IllegalStateException(
          "the builder cannot go on: the matrix that it built holds its entries, and was closed");
    }
    return shared;
  }
}
