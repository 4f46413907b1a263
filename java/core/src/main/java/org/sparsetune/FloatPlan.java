package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Derived;
import org.sparsetune.internal.matrix.Storages;

/**
 * A {@link Plan} for vectors of floats, with the same promises. The matrix is rounded to floats.
 * The native kernels also sum in floats; the others, and reproducible plans, sum in double
 * precision.
 */
public final class FloatPlan implements AutoCloseable {
  private final Plan plan;

  private FloatPlan(Plan plan) {
    this.plan = plan;
  }

  public static FloatPlan tune(CsrMatrix matrix) {
    return tune(matrix, Options.defaults());
  }

  /**
   * Rounds a matrix to floats and tunes it.
   *
   * @throws IllegalArgumentException if a value is too large for a float
   */
  public static FloatPlan tune(CsrMatrix matrix, Options options) {
    return new FloatPlan(
        Plan.forFloats(
            Derived.roundedToFloats(Storages.of(matrix)), requireNonNull(options, "options")));
  }

  public int rows() {
    return plan.rows();
  }

  public int cols() {
    return plan.cols();
  }

  /** Sets y = A x. */
  public void multiply(float[] x, float[] y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = alpha A x + beta y. If beta is 0, y is not read; if alpha is 0, x is not. */
  public void multiply(float alpha, float[] x, float beta, float[] y) {
    plan.multiplyFloats(alpha, x, beta, y);
  }

  /** Sets y = A<sup>T</sup> x. */
  public void multiplyTransposed(float[] x, float[] y) {
    plan.transposed().multiplyFloats(1, x, 0, y);
  }

  /**
   * Returns this plan as an operator for one solver at a time, which rounds each x to floats. A
   * solve on it cannot get far below a residual of 1e-6.
   */
  public LinearOperator asOperator() {
    return new Rounding();
  }

  private final class Rounding implements LinearOperator {
    private final float[] perColumn = new float[plan.cols()];
    private final float[] perRow = new float[plan.rows()];

    @Override
    public int rows() {
      return perRow.length;
    }

    @Override
    public int cols() {
      return perColumn.length;
    }

    @Override
    public void multiply(double[] x, double[] y) {
      apply(plan, x, perColumn, perRow, y);
    }

    @Override
    public void multiplyTransposed(double[] x, double[] y) {
      apply(plan.transposed(), x, perRow, perColumn, y);
    }

    private synchronized void apply(Plan by, double[] x, float[] in, float[] out, double[] y) {
      new Operands(out.length, in.length, "the matrix").checkWhole(x, y);
      for (int i = 0; i < in.length; i++) {
        in[i] = (float) x[i];
      }
      by.multiplyFloats(1, in, 0, out);
      Arrays.setAll(y, i -> out[i]);
    }
  }

  public String explain() {
    return plan.explain();
  }

  public Explanation explanation() {
    return plan.explanation();
  }

  @Override
  public void close() {
    plan.close();
  }
}
