package org.sparsetune.internal.precond;

import org.sparsetune.internal.exec.Status;

/** The number that keeps an inverse from being built. Its message names the row. */
public final class BadPivot extends Exception {
  private static final long serialVersionUID = 1;

  private final double value;

  /** Takes what the number is, such as "the pivot", and its row in the given matrix. */
  public BadPivot(String what, int row, double value) {
    super("%s of row %d, counted from 0, is %s".formatted(what, row, value), null, false, false);
    this.value = value;
  }

  public Status status(boolean mustBePositive) {
    if (!Double.isFinite(value)) {
      return Status.NOT_FINITE;
    }
    return mustBePositive && value < 0 ? Status.NOT_POSITIVE_DEFINITE : Status.ZERO_PIVOT;
  }
}
