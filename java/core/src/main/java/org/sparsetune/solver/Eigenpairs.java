package org.sparsetune.solver;

import org.sparsetune.internal.eigen.Findings;
import org.sparsetune.internal.face.Results;

/**
 * Eigenvalues and their vectors. If the search did not converge, they are its last approximations.
 * The arrays are the caller's own, and are not copied.
 */
public final class Eigenpairs {
  private static final String NAME = "eigenpairs";

  private final Findings found;

  Eigenpairs(Findings found) {
    this.found = found;
  }

  public boolean converged() {
    return found.converged();
  }

  /**
   * Returns whether counts of negative pivots prove that no wanted value is missing. A search that
   * converges on factors always has that proof. One that needed no factors has none, and relies on
   * its random start.
   */
  public boolean provedComplete() {
    return found.isProved();
  }

  /** Returns why the search stopped. */
  public Outcome outcome() {
    return Results.outcome(found.status());
  }

  /** Returns the number of steps, each of which multiplied one block of vectors. */
  public int iterations() {
    return found.iterations();
  }

  /** Returns the methods and preconditioners that ran, in words. */
  public String method() {
    return found.method();
  }

  /** Returns the eigenvalues in ascending order, each as often as it is repeated. */
  public double[] values() {
    return found.values();
  }

  /**
   * Returns {@code [pair][row]}. The vectors are orthonormal, in the inner product of the mass if
   * there is one, and the largest entry of each is positive. Those of a complex matrix have each
   * real part before its imaginary part.
   */
  public double[][] vectors() {
    return found.right();
  }

  /** Returns each pair's ‖A x - λ M x‖ / ‖M x‖, computed afresh. It has the units of λ. */
  public double[] residuals() {
    return found.residuals();
  }

  /**
   * Returns these pairs if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public Eigenpairs orThrow() {
    found.requireConverged(NAME);
    return this;
  }

  @Override
  public String toString() {
    return found.describe(NAME);
  }
}
