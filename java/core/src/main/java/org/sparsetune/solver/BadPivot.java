package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;

/** The entry that kept a preconditioner from being built. */
record BadPivot(Outcome outcome, String note) {
  static BadPivot at(int row, String what, double value, boolean mustBePositive) {
    Outcome cause =
        mustBePositive && value < 0 ? Outcome.NOT_POSITIVE_DEFINITE : Outcome.ZERO_PIVOT;
    Outcome outcome = Double.isFinite(value) ? cause : Outcome.NOT_FINITE;
    return new BadPivot(outcome, "%s of row %d, counted from 0, is %s".formatted(what, row, value));
  }

  /** Throws if there is one. */
  static void checkAbsent(@Nullable BadPivot pivot) {
    if (pivot != null) {
      throw new ArithmeticException(pivot.note);
    }
  }
}
