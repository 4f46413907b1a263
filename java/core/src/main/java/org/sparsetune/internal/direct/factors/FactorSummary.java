package org.sparsetune.internal.direct.factors;

/**
 * The kind, size and cost of some factors.
 *
 * @param ordering the name of the method that ordered the unknowns
 * @param entries those of L, and of U where there is one, with the zeros of merged fronts
 * @param flops the arithmetic of one numeric factorisation on those entries
 * @param bytes the memory that the factors take
 * @param delayedPivots how many times a pivot was passed on to a later front
 */
public record FactorSummary(
    Kind kind, String ordering, long entries, double flops, long bytes, long delayedPivots) {
  /** The forms of factors. */
  public enum Kind {
    CHOLESKY,
    LDLT,
    LU,
    /** LU without fronts, which replays its steps for new values. */
    REPLAYED_LU
  }
}
