package org.sparsetune.internal.direct;

/**
 * How a direct solve ended.
 *
 * @param refinements how many corrections followed the first substitution
 * @param residual the 2-norm of b - A x over that of b
 * @param errorEstimate relative and in the maximum norm, in the caller's units or with the columns
 *     scaled alike, whichever is larger
 */
public record DirectVerdict(
    Kind kind, int refinements, double residual, double errorEstimate, String note) {
  /** These have the names of the public outcomes. */
  public enum Kind {
    CONVERGED,
    ZERO_RIGHT_HAND_SIDE,
    NOT_FINITE,
    SINGULAR,
    ILL_CONDITIONED,
    INTERRUPTED
  }

  static DirectVerdict failed(Kind kind, String note) {
    return new DirectVerdict(kind, 0, Double.NaN, Double.NaN, note);
  }
}
