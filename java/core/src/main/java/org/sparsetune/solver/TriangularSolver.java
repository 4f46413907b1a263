package org.sparsetune.solver;

import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.factor.Substitution;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;

/**
 * Solves with one triangle of a square matrix, the diagonal included, by substitution. The other
 * triangle has no effect on the result. As an operator it is that triangle's inverse. It keeps
 * nothing of the matrix, and calls from several threads take turns.
 */
public final class TriangularSolver implements LinearOperator, AutoCloseable {
  private final Sweeping sweeping;
  private final Sweeping.View view;

  private TriangularSolver(CsrMatrix matrix, boolean lower, Options options) {
    if (matrix.rows() != matrix.cols()) {
      throw new IllegalArgumentException(
          "a triangular solve needs a square matrix, but this is "
              + matrix.rows()
              + " x "
              + matrix.cols());
    }
    Arithmetic arithmetic = Sweeping.arithmetic(options, Precision.DOUBLE);
    try (Csr a = CsrHandles.borrow(matrix)) {
      sweeping =
          new Sweeping(
              new Substitution(a, lower, arithmetic),
              "the triangular solver",
              arithmetic.threads());
    } catch (BadRow e) {
      throw new ArithmeticException(
          BadPivot.at(e.row, "the diagonal entry", e.value, false).note());
    }
    view = sweeping.view();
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
    view.solve(b, x);
  }

  @Override
  public void multiply(double[] b, double[] x) {
    solve(b, x);
  }

  @Override
  public int rows() {
    return sweeping.rows;
  }

  @Override
  public int cols() {
    return sweeping.rows;
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  /** Waits for a call under way, and frees the memory. */
  @Override
  public void close() {
    sweeping.close();
  }
}
