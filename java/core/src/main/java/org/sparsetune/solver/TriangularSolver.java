package org.sparsetune.solver;

import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.algebra.Checks;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.incomplete.Substitution;
import org.sparsetune.internal.precond.sweep.Arithmetic;

/**
 * Solves with one triangle of a square matrix, the diagonal included, by substitution. The other
 * triangle has no effect on the result. As an operator it is that triangle's inverse. It keeps
 * nothing of the matrix, and calls from several threads take turns.
 */
public final class TriangularSolver implements LinearOperator, AutoCloseable {
  private final Substitution substitution;

  private TriangularSolver(CsrMatrix matrix, boolean lower, Options options) {
    Checks.square("a triangular solve", matrix.rows(), matrix.cols());
    try (Csr a = Insides.borrow(matrix)) {
      substitution =
          Substitution.of(a, lower, Arithmetic.of(Insides.of(options), Precision.DOUBLE));
    } catch (BadPivot e) {
      throw new ArithmeticException(e.getMessage());
    }
  }

  /**
   * Returns the solver for the entries on and below the diagonal.
   *
   * @throws ArithmeticException if a diagonal entry is zero or not finite
   */
  public static TriangularSolver lower(CsrMatrix matrix) {
    return lower(matrix, Options.defaults());
  }

  /** Returns the same with the threads and the back end of some options. */
  public static TriangularSolver lower(CsrMatrix matrix, Options options) {
    return new TriangularSolver(matrix, true, options);
  }

  /** Returns the same for the entries on and above the diagonal. */
  public static TriangularSolver upper(CsrMatrix matrix) {
    return upper(matrix, Options.defaults());
  }

  /** Returns the same with the threads and the back end of some options. */
  public static TriangularSolver upper(CsrMatrix matrix, Options options) {
    return new TriangularSolver(matrix, false, options);
  }

  /** Sets x to the solution for b. The two may be one array. */
  public void solve(double[] b, double[] x) {
    substitution.apply(b, x);
  }

  @Override
  public void multiply(double[] b, double[] x) {
    solve(b, x);
  }

  @Override
  public int rows() {
    return substitution.rows();
  }

  @Override
  public int cols() {
    return substitution.rows();
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  /** Waits for a call under way, and frees the memory. */
  @Override
  public void close() {
    substitution.close();
  }
}
