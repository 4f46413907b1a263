package org.sparsetune.internal.algebra;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/**
 * An entry that keeps a square matrix from being symmetric positive definite. Unlike {@link
 * Symmetry}, the search can skip rows, and names the first such entry.
 *
 * @param mirror the entry in the transposed place
 */
public record EntryFlaw(
    Kind kind,
    int row,
    int column,
    double value,
    double mirror,
    double rowDiagonal,
    double columnDiagonal) {
  public enum Kind {
    NOT_FINITE,
    NOT_SYMMETRIC,
    /** It is too large for the diagonal entries beside it, or those differ in sign. */
    NOT_DEFINITE
  }

  /** Rounding in an assembly stays far below this share of an entry's diagonals. */
  private static final double ASYMMETRY = 1e-8;

  /**
   * Returns the first flaw in every {@code step}-th row, or null.
   *
   * @param judgesDefiniteness false to look only for the first two kinds
   */
  public static @Nullable EntryFlaw find(Csr matrix, int step, boolean judgesDefiniteness) {
    CsrView a = matrix.view();
    for (long each = 0; each < matrix.rows(); each += step) {
      int row = (int) each;
      double diagonal = a.entry(row, row);
      for (long k = a.rowStart(row); k < a.rowStart(row + 1); k++) {
        int other = a.column(k);
        double mirror = a.entry(/* row= */ other, /* column= */ row);
        double otherDiagonal = a.entry(other, other);
        Kind kind = judge(a.value(k), mirror, diagonal, otherDiagonal);
        if (kind != null && (judgesDefiniteness || kind != Kind.NOT_DEFINITE)) {
          return new EntryFlaw(kind, row, other, a.value(k), mirror, diagonal, otherDiagonal);
        }
      }
    }
    return null;
  }

  private static @Nullable Kind judge(double value, double mirror, double first, double second) {
    double bound = Math.sqrt(Math.abs(first)) * Math.sqrt(Math.abs(second));
    if (!Double.isFinite(value)) {
      return Kind.NOT_FINITE;
    }
    if (Math.abs(value - mirror) > ASYMMETRY * Math.max(bound, Math.abs(value))
        && Double.isFinite(mirror)) {
      return Kind.NOT_SYMMETRIC;
    }
    return Math.abs(value) > (1 + ASYMMETRY) * bound || first * Math.signum(second) < 0
        ? Kind.NOT_DEFINITE
        : null;
  }

  /** Takes what to call the matrix, such as "the mass". */
  public String describe(String matrixName) {
    String entry =
        "the entry in row %d and column %d, counted from 0, is %s".formatted(row, column, value);
    return switch (kind) {
      case NOT_FINITE -> "in %s, %s".formatted(matrixName, entry);
      case NOT_SYMMETRIC ->
          "%s is not symmetric: %s, but its mirror image is %s"
              .formatted(matrixName, entry, mirror);
      case NOT_DEFINITE ->
          "%s is not positive definite: %s, and the diagonal entries beside it are %s and %s"
              .formatted(matrixName, entry, rowDiagonal, columnDiagonal);
    };
  }
}
