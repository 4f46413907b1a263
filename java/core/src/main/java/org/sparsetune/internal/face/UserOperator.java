package org.sparsetune.internal.face;

import org.sparsetune.LinearOperator;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Operator;

/** A user's operator, or its transpose. Its entries are hidden. */
record UserOperator(LinearOperator given, boolean isTransposed) implements Operator {
  @Override
  public int rows() {
    return isTransposed ? given.cols() : given.rows();
  }

  @Override
  public int cols() {
    return isTransposed ? given.rows() : given.cols();
  }

  @Override
  public void apply(double[] x, double[] y) {
    if (isTransposed) {
      given.multiplyTransposed(x, y);
    } else {
      given.multiply(x, y);
    }
  }

  @Override
  public void apply(double[][] x, double[][] y) {
    if (isTransposed) {
      given.multiplyTransposed(x, y);
    } else {
      given.multiply(x, y);
    }
  }

  @Override
  public double applyDot(double[] x, double[] y, Vectors vectors) {
    return isTransposed ? Operator.super.applyDot(x, y, vectors) : given.multiplyDot(x, y);
  }

  @Override
  public Operator transposed() {
    return new UserOperator(given, !isTransposed);
  }

  @Override
  public boolean isImmutable() {
    return given.isImmutable();
  }
}
