package org.sparsetune.solver;

/** Why a solve stopped. */
public enum Outcome {
  /** The residual meets the tolerance or is down to rounding, and the estimated error is small. */
  CONVERGED,
  /** b is zero, and x has been set to zero. It counts as converged. */
  ZERO_RIGHT_HAND_SIDE,
  ITERATION_LIMIT,
  /** Starting again no longer lowers the true residual. */
  STAGNATED,
  /** The method would divide by zero, or its residual has grown past all use. */
  BREAKDOWN,
  /** A NaN or an infinity is in the matrix, in b or in the starting guess, or has arisen. */
  NOT_FINITE,
  /** The preconditioner could not be built: a diagonal entry or a whole row is zero. */
  ZERO_PIVOT,
  NOT_POSITIVE_DEFINITE,
  PRECONDITIONER_NOT_POSITIVE_DEFINITE,
  /** The listener returned false. */
  CANCELLED,
  /** The thread was interrupted, and still is. */
  INTERRUPTED,
  /**
   * The matrix is singular within rounding, and b lies outside its range by more than the
   * tolerance. The note names the unknowns that are most free to move.
   */
  SINGULAR,
  /** The residual is small, but the error cannot be brought under its bound. */
  ILL_CONDITIONED
}
