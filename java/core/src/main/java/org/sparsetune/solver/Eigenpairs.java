package org.sparsetune.solver;

import java.util.Locale;

/**
 * Eigenvalues and their vectors. If the search did not converge, they are its last approximations.
 * The arrays are the caller's own, and are not copied.
 */
public final class Eigenpairs {
  private final Outcome outcome;
  private final int iterations;
  private final String method;
  private final double[] values;
  private final double[][] vectors;
  private final double[] residuals;

  Eigenpairs(
      Outcome outcome,
      int iterations,
      String method,
      double[] values,
      double[][] vectors,
      double[] residuals) {
    this.outcome = outcome;
    this.iterations = iterations;
    this.method = method;
    this.values = values;
    this.vectors = vectors;
    this.residuals = residuals;
  }

  public boolean converged() {
    return outcome == Outcome.CONVERGED;
  }

  /** Returns why the search stopped. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns the number of steps, each of which multiplied one block of vectors. */
  public int iterations() {
    return iterations;
  }

  /** Returns the methods and preconditioners that ran, in words. */
  public String method() {
    return method;
  }

  /** Returns the eigenvalues in ascending order, each as often as it is repeated. */
  public double[] values() {
    return values;
  }

  /**
   * Returns {@code [pair][row]}. The vectors are orthonormal, in the inner product of the mass if
   * there is one, and the largest entry of each is positive.
   */
  public double[][] vectors() {
    return vectors;
  }

  /** Returns each pair's ‖A x - λ M x‖ / ‖M x‖, computed afresh. It has the units of λ. */
  public double[] residuals() {
    return residuals;
  }

  /**
   * Returns these pairs if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public Eigenpairs orThrow() {
    if (!converged()) {
      throw new ArithmeticException(toString());
    }
    return this;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d eigenpairs, %s after %d iterations of %s",
        values.length,
        converged() ? outcome : "not converged: " + outcome,
        iterations,
        method);
  }
}
