package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.face.Explainer;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * A complex matrix, encoded for fast multiplication on this machine. It makes all the promises of a
 * {@link Plan}. Of a large symmetric or Hermitian matrix, it stores one triangle.
 *
 * <p>A vector is a {@code double[]} with each real part before its imaginary part, so it has two
 * doubles for each row or column.
 */
public final class ComplexPlan implements AutoCloseable {
  private final TunedOperator operator;

  private ComplexPlan(TunedOperator operator) {
    this.operator = operator;
  }

  /** Tunes with {@link Options#defaults()}. */
  public static ComplexPlan tune(ComplexMatrix matrix) {
    return tune(matrix, Options.defaults());
  }

  /**
   * Names the matrix's bottleneck, and encodes it for the kernels that suit it.
   *
   * @throws UnsupportedOperationException if the options name a back end that cannot run here
   */
  public static ComplexPlan tune(ComplexMatrix matrix, Options options) {
    try (ComplexCsr open = requireNonNull(matrix, "matrix").borrow()) {
      return new ComplexPlan(
          TunedOperator.of(open, requireNonNull(options, "options").settings(Precision.COMPLEX)));
    }
  }

  public int rows() {
    return operator.rows() / 2;
  }

  public int cols() {
    return operator.cols() / 2;
  }

  /** Returns the most threads that this plan may use. */
  public int threads() {
    return operator.threads();
  }

  /** Returns the matrix that this plan multiplies by, as {@link Plan#matrix} does. */
  public ComplexMatrix matrix() {
    return new ComplexMatrix((ComplexCsr) operator.shareValues());
  }

  /** Sets y = A x. */
  public void multiply(double[] x, double[] y) {
    multiply(1, x, 0, y);
  }

  /**
   * Sets y = alpha A x + beta y, for real factors. If beta is 0, y is not read; if alpha is 0, x is
   * not.
   */
  public void multiply(double alpha, double[] x, double beta, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y).scaleAndAdd(alpha, beta);
    }
  }

  /** The same for vectors that start at offsets, which count doubles. */
  public void multiply(
      double alpha, double[] x, int xOffset, double beta, double[] y, int yOffset) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y).from(xOffset, yOffset).scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = A x, for segments of doubles in the machine's byte order. */
  public void multiply(MemorySegment x, MemorySegment y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = alpha A x + beta y, for segments of doubles in the machine's byte order. */
  public void multiply(double alpha, MemorySegment x, double beta, MemorySegment y) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y, Precision.DOUBLE).scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = b - A x in one pass. The result may replace b. */
  public void residual(double[] b, double[] x, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.b().wrap(b);
      product.of(x, y).residual();
    }
  }

  /**
   * Returns the plan of A<sup>H</sup>, the conjugate of the transpose. It is made and kept as
   * {@link Plan#transposed} is.
   */
  public ComplexPlan adjoint() {
    return new ComplexPlan(operator.transposed());
  }

  /** Sets y = A<sup>H</sup> x, with the plan that {@link #adjoint} returns. */
  public void multiplyAdjoint(double[] x, double[] y) {
    adjoint().multiply(x, y);
  }

  /** Sets y = A<sup>T</sup> x with the same plan, from a conjugated copy of x. */
  public void multiplyTransposed(double[] x, double[] y) {
    try (Multiplication product = operator.transposed().begin()) {
      product.of(x, y).conjugated();
    }
  }

  /**
   * Returns a plan for new values on the same pattern, given as to {@link
   * ComplexMatrix#withValues}. In all else it is like {@link Plan#withValues(double[])}.
   */
  public ComplexPlan withValues(double[] values) {
    return new ComplexPlan(operator.withValues(matrix -> matrix.withValues(values, threads())));
  }

  /**
   * Returns a plan for a matrix with the same pattern, such as that of the next frequency.
   *
   * @throws IllegalArgumentException if the matrix stores other entries
   */
  public ComplexPlan withValues(ComplexMatrix next) {
    try (ComplexCsr values = requireNonNull(next, "next").borrow()) {
      return new ComplexPlan(operator.withValuesOf(values));
    }
  }

  /** Returns the bottleneck, the recipe and the back end, each with its reason, as text. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} says, as a record. */
  public Explanation explanation() {
    return new Explainer(operator.tuned()).explain();
  }

  /** Returns the recipe as text, which {@link Options#recipe(String)} pins in another run. */
  public String savedRecipe() {
    return new Explainer(operator.tuned()).savedRecipe();
  }

  /** Returns the layouts that each panel of rows was given, from the first row to the last. */
  public List<Panel> panels() {
    return new Explainer(operator.tuned()).panels();
  }

  /** Waits for calls under way, then frees the plan's memory. */
  @Override
  public void close() {
    operator.close();
  }
}
