package org.sparsetune.internal.exec;

/** How a solve or a search ended. The public {@code Outcome} explains each. */
public enum Status {
  CONVERGED,
  ZERO_RIGHT_HAND_SIDE,
  ITERATION_LIMIT,
  STAGNATED,
  BREAKDOWN,
  NOT_FINITE,
  ZERO_PIVOT,
  NOT_POSITIVE_DEFINITE,
  PRECONDITIONER_NOT_POSITIVE_DEFINITE,
  CANCELLED,
  INTERRUPTED,
  SINGULAR,
  ILL_CONDITIONED;

  /** Returns whether the caller asked for the end. */
  public boolean isCalledOff() {
    return this == CANCELLED || this == INTERRUPTED;
  }
}
