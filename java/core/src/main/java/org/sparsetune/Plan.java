package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.select.Model;
import org.sparsetune.internal.select.Selection;
import org.sparsetune.internal.select.Selectors;

/**
 * A matrix, encoded for fast multiplication on this machine.
 *
 * <p>A plan owns its data. Results differ from plain CSR only by the order of summation and fused
 * multiply-add, and one x gives the same bits on every call. A NaN or infinity in x reaches only
 * the rows that store its column.
 *
 * <p>Threads may share a plan. Wrong lengths and an x that overlaps y throw {@link
 * IllegalArgumentException}, and use after {@link #close} throws {@link IllegalStateException},
 * before y is touched.
 */
public final class Plan implements AutoCloseable {
  private final Operands operands;
  private final Executable executable;
  private final Explainer explainer;

  private Plan(CsrStorage matrix, Options options) {
    Engines.Choice choice = Engines.choose(options.backend());
    Model model = options.model().model;
    Selection selection = Selectors.select(matrix, options, model, choice.engine());
    operands = new Operands(matrix.rows(), matrix.cols());
    executable = new Executable(matrix, selection.recipe(), choice.engine());
    explainer =
        new Explainer(selection, choice, model, executable, matrix.rows(), matrix.nonzeros());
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
    return new Plan(requireNonNull(matrix, "matrix").storage, requireNonNull(options, "options"));
  }

  public int rows() {
    return operands.rows();
  }

  public int cols() {
    return operands.cols();
  }

  /** Sets y = A x. */
  public void multiply(double[] x, double[] y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = A x, for vectors that start at offsets. They may be parts of one array. */
  public void multiply(double[] x, int xOffset, double[] y, int yOffset) {
    multiply(1, x, xOffset, 0, y, yOffset);
  }

  /** Sets y = alpha A x + beta y. If beta is 0, y is not read; if alpha is 0, x is not. */
  public void multiply(double alpha, double[] x, double beta, double[] y) {
    operands.checkWhole(x, y);
    multiply(alpha, x, 0, beta, y, 0);
  }

  /** Sets y = alpha A x + beta y, for vectors that start at offsets. */
  public void multiply(
      double alpha, double[] x, int xOffset, double beta, double[] y, int yOffset) {
    operands.checkRanges(x, xOffset, y, yOffset);
    executable.multiply(alpha, x, xOffset, beta, y, yOffset);
  }

  /** Sets y = A x, for segments of doubles in the machine's byte order. */
  public void multiply(MemorySegment x, MemorySegment y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = alpha A x + beta y, for segments of doubles in the machine's byte order. */
  public void multiply(double alpha, MemorySegment x, double beta, MemorySegment y) {
    operands.check(x, y);
    executable.multiply(alpha, x, beta, y);
  }

  /** Returns the bottleneck, the recipe and the back end, each with its reason, as text. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} says, as a record. */
  public Explanation explanation() {
    return explainer.explain();
  }

  /**
   * Waits for calls under way, then frees the plan's memory. A plan that is never closed is freed
   * once it is unreachable.
   */
  @Override
  public void close() {
    executable.close();
  }
}
