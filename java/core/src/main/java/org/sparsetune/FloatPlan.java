package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.face.Explainer;
import org.sparsetune.internal.tune.TunedMatrix;

/**
 * A {@link Plan} for vectors of floats, with the same operations and promises. The matrix is
 * rounded to floats. The native kernels also sum in floats; the others, and reproducible plans, sum
 * in double precision.
 */
public final class FloatPlan implements AutoCloseable {
  private final TunedMatrix tuned;
  private final EncodedMatrix encoded;

  private FloatPlan(TunedMatrix tuned) {
    this.tuned = tuned;
    encoded = tuned.encoded();
  }

  public static FloatPlan tune(CsrMatrix matrix) {
    return tune(matrix, Options.defaults());
  }

  /**
   * Rounds a matrix to floats and tunes it.
   *
   * @throws IllegalArgumentException if a value is too large for a float, or a whole row too small
   */
  public static FloatPlan tune(CsrMatrix matrix, Options options) {
    return new FloatPlan(requireNonNull(matrix, "matrix").tune(options, Precision.FLOAT));
  }

  public int rows() {
    return encoded.tasks().rows();
  }

  public int cols() {
    return encoded.tasks().cols();
  }

  /** Returns the most threads that this plan may use. */
  public int threads() {
    return tuned.settings().threads();
  }

  /** Returns the matrix before it was rounded, as {@link Plan#matrix} does. */
  public CsrMatrix matrix() {
    return new CsrMatrix(encoded.shareMatrix());
  }

  /** Sets y = A x. */
  public void multiply(float[] x, float[] y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = A x, for vectors that start at offsets. They may be parts of one array. */
  public void multiply(float[] x, int xOffset, float[] y, int yOffset) {
    multiply(1, x, xOffset, 0, y, yOffset);
  }

  /** Sets y = alpha A x + beta y. If beta is 0, y is not read; if alpha is 0, x is not. */
  public void multiply(float alpha, float[] x, float beta, float[] y) {
    try (Multiplication product = encoded.begin()) {
      product.of(x, y).scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = alpha A x + beta y, for vectors that start at offsets. */
  public void multiply(float alpha, float[] x, int xOffset, float beta, float[] y, int yOffset) {
    try (Multiplication product = encoded.begin()) {
      product.of(x, y).from(xOffset, yOffset).scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = A x, for segments of floats in the machine's byte order. */
  public void multiply(MemorySegment x, MemorySegment y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = alpha A x + beta y, for segments of floats in the machine's byte order. */
  public void multiply(float alpha, MemorySegment x, float beta, MemorySegment y) {
    try (Multiplication product = encoded.begin()) {
      product.of(x, y, Precision.FLOAT).scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y[v] = A x[v] for each vector, one after the other. */
  public void multiply(float[][] x, float[][] y) {
    try (Multiplication product = encoded.begin()) {
      product.each(x, y, product::of);
    }
  }

  /** Sets Y = A X for interleaved vectors, as {@link Plan#multiplyInterleaved} does. */
  public void multiplyInterleaved(int count, float[] x, float[] y) {
    try (Multiplication product = encoded.begin()) {
      product.of(x, y).interleaved(count);
    }
  }

  /** Sets y = A x for a square A, and returns the dot product of x and y, summed in doubles. */
  public double multiplyDot(float[] x, float[] y) {
    try (Multiplication product = encoded.begin()) {
      return product.of(x, y).dot();
    }
  }

  /** Sets y = b - A x in one pass. The result may replace b. */
  public void residual(float[] b, float[] x, float[] y) {
    try (Multiplication product = encoded.begin()) {
      product.b().wrap(b);
      product.of(x, y).residual();
    }
  }

  /** Sets y[i] = x[i] + d[i] (b - A x)[i] for a square A, in one pass. */
  public void relax(float[] d, float[] b, float[] x, float[] y) {
    try (Multiplication product = encoded.begin()) {
      product.d().wrap(d);
      product.b().wrap(b);
      product.of(x, y).relax();
    }
  }

  /** Sets y = A<sup>T</sup> x. */
  public void multiplyTransposed(float[] x, float[] y) {
    multiplyTransposed(1, x, 0, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y. */
  public void multiplyTransposed(float alpha, float[] x, float beta, float[] y) {
    transposed().multiply(alpha, x, beta, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y, for segments of floats. */
  public void multiplyTransposed(float alpha, MemorySegment x, float beta, MemorySegment y) {
    transposed().multiply(alpha, x, beta, y);
  }

  /** Returns the plan of A<sup>T</sup>, which this plan keeps, as {@link Plan#transposed} does. */
  public FloatPlan transposed() {
    return new FloatPlan(tuned.transposed());
  }

  /** Returns a plan for new values on the same pattern, as {@link Plan#withValues} does. */
  public FloatPlan withValues(double[] values) {
    return new FloatPlan(tuned.withValues(values));
  }

  /** The same, for values that are floats already. */
  public FloatPlan withValues(float[] values) {
    double[] wide = new double[requireNonNull(values, "values").length];
    Arrays.setAll(wide, k -> values[k]);
    return withValues(wide);
  }

  /**
   * Returns this plan as an operator on doubles, which may round each x to floats. A solve on it
   * cannot get far below a residual of 1e-6.
   */
  public LinearOperator asOperator() {
    return new OnDoubles();
  }

  private final class OnDoubles implements LinearOperator {
    @Override
    public int rows() {
      return FloatPlan.this.rows();
    }

    @Override
    public int cols() {
      return FloatPlan.this.cols();
    }

    @Override
    public boolean isImmutable() {
      return true;
    }

    @Override
    public void multiply(double[] x, double[] y) {
      try (Multiplication product = encoded.begin()) {
        product.of(x, y).scaleAndAdd(1, 0);
      }
    }

    @Override
    public double multiplyDot(double[] x, double[] y) {
      try (Multiplication product = encoded.begin()) {
        return product.of(x, y).dot();
      }
    }

    @Override
    public void multiplyTransposed(double[] x, double[] y) {
      transposed().asOperator().multiply(x, y);
    }
  }

  public String explain() {
    return explanation().toString();
  }

  public Explanation explanation() {
    return new Explainer(tuned).explain();
  }

  /**
   * Returns the recipe as a line of text, which {@link Options#recipe(String)} pins in another run.
   */
  public String savedRecipe() {
    return new Explainer(tuned).savedRecipe();
  }

  /** Returns the layouts that each panel of rows was given, from the first row to the last. */
  public List<Panel> panels() {
    return new Explainer(tuned).panels();
  }

  @Override
  public void close() {
    tuned.close();
  }
}
