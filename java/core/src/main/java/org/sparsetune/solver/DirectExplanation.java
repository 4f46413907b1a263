package org.sparsetune.solver;

import java.util.Locale;

/**
 * The facts about a {@link DirectSolver}'s factors.
 *
 * @param ordering how the order of the unknowns was found
 * @param entries those of L, and of U where there is one, with the zeros that supernodes store
 * @param flops the arithmetic of one factorisation
 * @param bytes the memory that the factors take
 * @param delayedPivots how many times a pivot was too small where the order had put it
 */
public record DirectExplanation(
    Kind kind, String ordering, long entries, double flops, long bytes, long delayedPivots) {
  /** The forms of factors. */
  public enum Kind {
    /** For a positive definite matrix that is real and symmetric, or Hermitian. */
    CHOLESKY("supernodal Cholesky"),
    /** For any other symmetric or Hermitian matrix. */
    LDLT("supernodal LDL^T with 2x2 and delayed pivots"),
    /** For an unsymmetric matrix. */
    LU("supernodal LU with threshold pivoting"),
    /** For a matrix whose factors hardly fill, such as a circuit's. */
    REPLAYED_LU("LU without fronts");

    private final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s, ordered by %s: %,d entries in %,.1f MiB, %.3g Gflop%s",
        kind.description,
        ordering,
        entries,
        bytes / (double) (1 << 20),
        flops / 1e9,
        delayedPivots == 0
            ? ""
            : String.format(Locale.ROOT, ", %,d delayed pivots", delayedPivots));
  }
}
