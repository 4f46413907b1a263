package org.sparsetune.solver;

import java.util.Locale;

/**
 * Singular values σ and their vectors, with A v = σ u and Aᵀ u = σ v. If the search did not
 * converge, they are its last approximations. The arrays are the caller's own, and are not copied.
 */
public final class SingularTriplets {
  private final Outcome outcome;
  private final int iterations;
  private final double[] values;
  private final double[][] left;
  private final double[][] right;
  private final double[] residuals;

  SingularTriplets(
      Outcome outcome,
      int iterations,
      double[] values,
      double[][] left,
      double[][] right,
      double[] residuals) {
    this.outcome = outcome;
    this.iterations = iterations;
    this.values = values;
    this.left = left;
    this.right = right;
    this.residuals = residuals;
  }

  public boolean converged() {
    return outcome == Outcome.CONVERGED;
  }

  /** Returns why the search stopped. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns the number of steps, each of which multiplied a block by A and one by Aᵀ. */
  public int iterations() {
    return iterations;
  }

  /** Returns the singular values, the largest first. */
  public double[] values() {
    return values;
  }

  /** Returns the orthonormal vectors u, as {@code [triplet][row]}. */
  public double[][] left() {
    return left;
  }

  /** Returns the orthonormal vectors v, as {@code [triplet][column]}. */
  public double[][] right() {
    return right;
  }

  /** Returns for each triplet the larger of ‖A v - σ u‖ and ‖Aᵀ u - σ v‖, computed afresh. */
  public double[] residuals() {
    return residuals;
  }

  /**
   * Returns these triplets if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public SingularTriplets orThrow() {
    if (!converged()) {
      throw new ArithmeticException(toString());
    }
    return this;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d singular triplets, %s after %d iterations",
        values.length,
        converged() ? outcome : "not converged: " + outcome,
        iterations);
  }
}
