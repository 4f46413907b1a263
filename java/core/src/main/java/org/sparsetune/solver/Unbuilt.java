package org.sparsetune.solver;

/** Stands in for a preconditioner that a matrix does not have. */
record Unbuilt(Outcome outcome, String note) implements Preconditioner {
  static Unbuilt at(int row, String what, double value, boolean mustBePositive) {
    Outcome cause =
        mustBePositive && value < 0 ? Outcome.NOT_POSITIVE_DEFINITE : Outcome.ZERO_PIVOT;
    Outcome outcome = Double.isFinite(value) ? cause : Outcome.NOT_FINITE;
    return new Unbuilt(outcome, "%s of row %d, counted from 0, is %s".formatted(what, row, value));
  }

  @Override
  public void apply(double[] r, double[] z) {
    throw new ArithmeticException(note);
  }
}
