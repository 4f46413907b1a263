package org.sparsetune.internal.algebra;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.matrix.Csr;

/** The checks of arguments that several operations share. */
final class Checks {
  private Checks() {}

  static String shape(Csr matrix) {
    return matrix.rows() + " x " + matrix.cols();
  }

  static void square(Csr matrix, String purpose) {
    if (matrix.rows() != matrix.cols()) {
      throw new IllegalArgumentException(
          "%s needs a square matrix, but this one is %s".formatted(purpose, shape(matrix)));
    }
  }

  /** Checks that an array has one entry for each of the matrix's "rows" or "columns". */
  static void length(String name, int length, int expected, String lines) {
    if (length != expected) {
      throw new IllegalArgumentException(
          "%s has %d entries, but the matrix has %d %s".formatted(name, length, expected, lines));
    }
  }

  /** Returns a checked copy of indices, which the caller's threads cannot change. */
  static int[] indices(String name, int[] given, int limit, String lines) {
    int[] indices = requireNonNull(given, name).clone();
    for (int i = 0; i < indices.length; i++) {
      if (indices[i] < 0 || indices[i] >= limit) {
        throw new IllegalArgumentException(
            "%s[%d] is %d, but the matrix has %d %s, numbered from 0"
                .formatted(name, i, indices[i], limit, lines));
      }
    }
    return indices;
  }
}
