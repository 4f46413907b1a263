package org.sparsetune.solver;

import org.sparsetune.CsrMatrix;

/**
 * An approximate inverse. Those made here may be shared between threads. One that cannot be built
 * makes each solve stop at once, with an {@link Outcome} that says why.
 */
@FunctionalInterface
public interface Preconditioner {
  /** Sets z to about the solution of A z = r, without reading z or changing r. */
  void apply(double[] r, double[] z);

  /** Returns what a solve's result should say of this preconditioner, or nothing. */
  default String note() {
    return "";
  }

  /** Divides by the diagonal. */
  static Preconditioner jacobi(CsrMatrix matrix) {
    return Jacobi.of(square(matrix).diagonal());
  }

  /** Divides by these entries, which it copies: for an operator that is no {@link CsrMatrix}. */
  static Preconditioner jacobiOfDiagonal(double[] diagonal) {
    return Jacobi.of(diagonal.clone());
  }

  /**
   * Incomplete Cholesky with no fill, for a symmetric matrix. If a pivot is not positive, the
   * diagonal is enlarged until all are, and the note says by how much.
   */
  static Preconditioner ic0(CsrMatrix matrix) {
    return IncompleteFactors.cholesky(square(matrix));
  }

  /** Incomplete LU with no fill and no pivoting. */
  static Preconditioner ilu0(CsrMatrix matrix) {
    return IncompleteFactors.lu(square(matrix));
  }

  private static CsrMatrix square(CsrMatrix matrix) {
    if (matrix.rows() != matrix.cols()) {
      throw new IllegalArgumentException(
          "a preconditioner needs a square matrix, but this is "
              + matrix.rows()
              + " x "
              + matrix.cols());
    }
    return matrix;
  }
}
