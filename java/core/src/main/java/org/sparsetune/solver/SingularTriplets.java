package org.sparsetune.solver;

import org.sparsetune.internal.eigen.Findings;
import org.sparsetune.internal.face.Results;

/**
 * Singular values σ and their vectors, with A v = σ u and Aᵀ u = σ v. If the search did not
 * converge, they are its last approximations. The arrays are the caller's own, and are not copied.
 */
public final class SingularTriplets {
  private static final String NAME = "singular triplets";

  private final Findings found;

  SingularTriplets(Findings found) {
    this.found = found;
  }

  public boolean converged() {
    return found.converged();
  }

  /** Returns why the search stopped. */
  public Outcome outcome() {
    return Results.outcome(found.status());
  }

  /** Returns the number of steps, each of which multiplied a block by A and one by Aᵀ. */
  public int iterations() {
    return found.iterations();
  }

  /** Returns the singular values, the largest first. */
  public double[] values() {
    return found.values();
  }

  /** Returns the orthonormal vectors u, as {@code [triplet][row]}. */
  public double[][] left() {
    return found.left();
  }

  /** Returns the orthonormal vectors v, as {@code [triplet][column]}. */
  public double[][] right() {
    return found.right();
  }

  /** Returns for each triplet the larger of ‖A v - σ u‖ and ‖Aᵀ u - σ v‖, computed afresh. */
  public double[] residuals() {
    return found.residuals();
  }

  /**
   * Returns these triplets if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public SingularTriplets orThrow() {
    found.requireConverged(NAME);
    return this;
  }

  @Override
  public String toString() {
    return found.describe(NAME);
  }
}
