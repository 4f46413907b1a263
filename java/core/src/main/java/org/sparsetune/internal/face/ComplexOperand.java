package org.sparsetune.internal.face;

import org.sparsetune.LinearOperator;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * A complex matrix as the operator of a solver: one of twice the size, on vectors that have each
 * real part before its imaginary part. Its transpose is the matrix's adjoint.
 */
public record ComplexOperand(TunedOperator matrix) implements LinearOperator {
  @Override
  public int rows() {
    return matrix.rows();
  }

  @Override
  public int cols() {
    return matrix.cols();
  }

  @Override
  public void multiply(double[] x, double[] y) {
    matrix.apply(x, y);
  }

  @Override
  public void multiplyTransposed(double[] x, double[] y) {
    matrix.transposed().apply(x, y);
  }

  @Override
  public boolean isImmutable() {
    return true;
  }
}
