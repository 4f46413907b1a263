package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.face.Explainer;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.TunedMatrix;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * A matrix, encoded for fast multiplication on this machine.
 *
 * <p>A plan owns its data, and keeps what it needs of its matrix even if that is closed. Results
 * differ from plain CSR only by the order of summation and fused multiply-add, and one x gives the
 * same bits on every call. A NaN or infinity in x reaches only the rows that store its column.
 *
 * <p>Threads may share a plan. Wrong lengths and an x that overlaps y throw {@link
 * IllegalArgumentException}, and use after {@link #close} throws {@link IllegalStateException},
 * before y is touched.
 */
public final class Plan implements LinearOperator, AutoCloseable {
  private final TunedOperator operator;

  private Plan(TunedOperator operator) {
    this.operator = operator;
  }

  private TunedMatrix tuned() {
    return operator.tuned();
  }

  /** Tunes with {@link Options#defaults()}. */
  public static Plan tune(CsrMatrix matrix) {
    return tune(matrix, Options.defaults());
  }

  /**
   * Names the matrix's bottleneck, and encodes it for the kernels that suit it.
   *
   * @throws UnsupportedOperationException if the options name a back end that cannot run here
   */
  public static Plan tune(CsrMatrix matrix, Options options) {
    return new Plan(
        new TunedOperator(requireNonNull(matrix, "matrix").tune(options, Precision.DOUBLE)));
  }

  @Override
  public int rows() {
    return operator.rows();
  }

  @Override
  public int cols() {
    return operator.cols();
  }

  /** Returns the most threads that this plan may use. */
  public int threads() {
    return operator.threads();
  }

  @Override
  public Optional<Plan> asPlan() {
    return Optional.of(this);
  }

  /**
   * Returns the matrix that this plan multiplies by. Nothing is copied. The result is the caller's
   * to close, and stays valid when the plan is closed.
   */
  public CsrMatrix matrix() {
    return new CsrMatrix(operator.shareMatrix());
  }

  /** Sets y = A x. */
  @Override
  public void multiply(double[] x, double[] y) {
    operator.apply(x, y);
  }

  /** Sets y = A x, for vectors that start at offsets. They may be parts of one array. */
  public void multiply(double[] x, int xOffset, double[] y, int yOffset) {
    multiply(1, x, xOffset, 0, y, yOffset);
  }

  /** Sets y = alpha A x + beta y. If beta is 0, y is not read; if alpha is 0, x is not. */
  public void multiply(double alpha, double[] x, double beta, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y).scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = alpha A x + beta y, for vectors that start at offsets. */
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

  /** Sets y[v] = A x[v] for each vector, one after the other. */
  @Override
  public void multiply(double[][] x, double[][] y) {
    try (Multiplication product = operator.begin()) {
      product.each(x, y, product::of);
    }
  }

  /**
   * Sets Y = A X for {@code count} vectors at once. Entry j of vector v is {@code x[j * count +
   * v]}, and likewise in y.
   */
  public void multiplyInterleaved(int count, double[] x, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y).interleaved(count);
    }
  }

  /**
   * Sets Y = AᵀA X for {@code count} vectors that are {@linkplain #multiplyInterleaved
   * interleaved}. It reads A once, and needs neither its transpose nor room for A X.
   */
  public void multiplyGram(int count, double[] x, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y).gram(count, false);
    }
  }

  /**
   * Does the same for A with a last column of ones, so each vector has {@code cols() + 1} entries.
   */
  public void multiplyGramWithIntercept(int count, double[] x, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.of(x, y).gram(count, true);
    }
  }

  /** Sets y = A x for a square A, and returns the dot product of x and y from the same pass. */
  @Override
  public double multiplyDot(double[] x, double[] y) {
    return operator.applyDot(x, y);
  }

  /** Sets y = b - A x in one pass. The result may replace b. */
  public void residual(double[] b, double[] x, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.b().wrap(b);
      product.of(x, y).residual();
    }
  }

  /**
   * Sets y[i] = x[i] + d[i] (b - A x)[i] for a square A, in one pass. With d[i] = ω / A[i][i], that
   * is a step of weighted Jacobi.
   */
  public void relax(double[] d, double[] b, double[] x, double[] y) {
    try (Multiplication product = operator.begin()) {
      product.d().wrap(d);
      product.b().wrap(b);
      product.of(x, y).relax();
    }
  }

  /** Sets y = A<sup>T</sup> x, with the plan that {@link #transposed} returns. */
  @Override
  public void multiplyTransposed(double[] x, double[] y) {
    multiplyTransposed(1, x, 0, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y. */
  public void multiplyTransposed(double alpha, double[] x, double beta, double[] y) {
    transposed().multiply(alpha, x, beta, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y, for segments of doubles. */
  public void multiplyTransposed(double alpha, MemorySegment x, double beta, MemorySegment y) {
    transposed().multiply(alpha, x, beta, y);
  }

  /**
   * Returns the plan of A<sup>T</sup>, which the first call tunes. This plan keeps it, and closes
   * it with itself. Closing it sooner frees its memory, and the next call tunes it again.
   */
  public Plan transposed() {
    return new Plan(operator.transposed());
  }

  /** Returns this plan for vectors that stay in its own numbering, which saves moving them. */
  public RenumberedPlan renumbered() {
    return new RenumberedPlan(operator);
  }

  /**
   * Returns a plan for new values on the same pattern, given as to {@link CsrMatrix#withValues}.
   * This plan is unchanged; close each when it is done.
   *
   * <p>The first call costs about as much as tuning. Later ones, on this plan or on those that it
   * returned, only copy. Values that break a symmetry or a dictionary in use are tuned afresh.
   */
  public Plan withValues(double[] values) {
    return new Plan(operator.withValues(matrix -> matrix.withValues(values, threads())));
  }

  /**
   * Returns a plan for a matrix with the same pattern, in whatever order that was assembled. In all
   * else it is like {@link #withValues(double[])}.
   *
   * @throws IllegalArgumentException if the matrix stores other entries
   */
  public Plan withValues(CsrMatrix next) {
    try (Csr values = requireNonNull(next, "next").borrow()) {
      return new Plan(operator.withValuesOf(values));
    }
  }

  /** Returns the bottleneck, the recipe and the back end, each with its reason, as text. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} says, as a record. */
  public Explanation explanation() {
    return new Explainer(tuned()).explain();
  }

  /**
   * Returns the recipe as a line of text, which {@link Options#recipe(String)} pins in another run.
   */
  public String savedRecipe() {
    return new Explainer(tuned()).savedRecipe();
  }

  /** Returns the layouts that each panel of rows was given, from the first row to the last. */
  public List<Panel> panels() {
    return new Explainer(tuned()).panels();
  }

  /**
   * Waits for calls under way, then frees the plan's memory. A plan that is never closed is freed
   * once it is unreachable.
   */
  @Override
  public void close() {
    operator.close();
  }
}
