package org.sparsetune.internal.algebra;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.matrix.Csr;

/** The checks of arguments that several operations share. */
public final class Checks {
  private Checks() {}

  static String shape(Csr matrix) {
    return matrix.rows() + " x " + matrix.cols();
  }

  public static void square(String purpose, int rows, int cols) {
    if (rows != cols) {
      throw new IllegalArgumentException(
          "%s needs a square matrix, but this is %d x %d".formatted(purpose, rows, cols));
    }
  }

  /** Checks that an array has one entry for each of the matrix's "rows" or "columns". */
  public static void length(String name, int length, int expected, String lines) {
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
