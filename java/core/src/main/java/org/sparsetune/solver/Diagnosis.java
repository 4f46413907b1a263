package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.matrix.CsrView;

/** Finds an entry that shows why a method for symmetric positive definite matrices cannot work. */
final class Diagnosis {
  private static final int SAMPLED_ROWS = 4096;

  /** Rounding in an assembly stays far below this share of an entry's diagonals. */
  private static final double ASYMMETRY = 1e-8;

  private static final int LONG_SOLVE = 1000;

  private final CsrView a;

  /** Whether to look for entries that are too large for their diagonals. */
  private final boolean judgesDefiniteness;

  private Diagnosis(Csr matrix, boolean judgesDefiniteness) {
    a = matrix.view();
    this.judgesDefiniteness = judgesDefiniteness;
  }

  /**
   * Looks for an entry that is not finite or not symmetric, in a large matrix only in some rows.
   */
  static @Nullable BadPivot ofSample(Csr matrix) {
    return new Diagnosis(matrix, false)
        .search(matrix.rows(), Math.max(1, matrix.rows() / SAMPLED_ROWS));
  }

  /** A look at all entries costs about a hundred iterations, so a short solve is left as it is. */
  static boolean isWorthwhile(SolveResult result) {
    return switch (result.outcome()) {
      case CONVERGED, ZERO_RIGHT_HAND_SIDE, CANCELLED, INTERRUPTED, ZERO_PIVOT -> false;
      case ITERATION_LIMIT -> result.iterations() >= LONG_SOLVE;
      default -> !Preconditioning.isUnderWay();
    };
  }

  /** Adds to a failure of CG what the whole matrix shows of its cause, if anything. */
  static SolveResult explained(SolveResult result, Plan plan) {
    try (CsrMatrix matrix = plan.matrix();
        Csr a = CsrHandles.borrow(matrix)) {
      BadPivot flaw =
          new Diagnosis(a, result.outcome() == Outcome.NOT_POSITIVE_DEFINITE).search(a.rows(), 1);
      if (flaw == null || result.note().contains(flaw.note())) {
        return result;
      }
      String note = result.note().isEmpty() ? flaw.note() : flaw.note() + "; " + result.note();
      return new SolveResult(result.outcome(), result.iterations(), result.residual(), note);
    }
  }

  private @Nullable BadPivot search(int rows, int step) {
    for (long row = 0; row < rows; row += step) {
      double diagonal = a.entry((int) row, (int) row);
      for (long k = a.rowStart((int) row); k < a.rowStart((int) row + 1); k++) {
        BadPivot flaw = judge((int) row, a.column(k), a.value(k), diagonal);
        if (flaw != null) {
          return flaw;
        }
      }
    }
    return null;
  }

  private @Nullable BadPivot judge(int row, int column, double value, double diagonal) {
    if (!Double.isFinite(value)) {
      return new BadPivot(Outcome.NOT_FINITE, describe(row, column, value));
    }
    double mirror = a.entry(/* row= */ column, /* column= */ row);
    double other = a.entry(column, column);
    double bound = Math.sqrt(Math.abs(diagonal)) * Math.sqrt(Math.abs(other));
    if (Math.abs(value - mirror) > ASYMMETRY * Math.max(bound, Math.abs(value))
        && Double.isFinite(mirror)) {
      return new BadPivot(
          Outcome.NOT_POSITIVE_DEFINITE,
          "the matrix is not symmetric: %s, but its mirror image is %s"
              .formatted(describe(row, column, value), mirror));
    }
    if (judgesDefiniteness
        && (Math.abs(value) > (1 + ASYMMETRY) * bound || diagonal * Math.signum(other) < 0)) {
      return new BadPivot(
          Outcome.NOT_POSITIVE_DEFINITE,
          "the matrix is not positive definite: %s, and the diagonal entries beside it are %s and %s"
              .formatted(describe(row, column, value), diagonal, other));
    }
    return null;
  }

  private static String describe(int row, int column, double value) {
    return "the entry in row %d and column %d, counted from 0, is %s".formatted(row, column, value);
  }
}
