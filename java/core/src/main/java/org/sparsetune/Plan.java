package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.ManyVectors;
import org.sparsetune.internal.backend.Template;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.Derived;
import org.sparsetune.internal.matrix.Storages;
import org.sparsetune.internal.select.Selection;
import org.sparsetune.internal.select.Selectors;

/**
 * A matrix, encoded for fast multiplication on this machine.
 *
 * <p>A plan owns its data, and shares the immutable matrix until it is closed. Results differ from
 * plain CSR only by the order of summation and fused multiply-add, and one x gives the same bits on
 * every call. A NaN or infinity in x reaches only the rows that store its column.
 *
 * <p>Threads may share a plan. Wrong lengths and an x that overlaps y throw {@link
 * IllegalArgumentException}, and use after {@link #close} throws {@link IllegalStateException},
 * before y is touched.
 */
public final class Plan implements LinearOperator, AutoCloseable {
  private final Operands operands;
  private final Options options;
  private final Engines.Choice choice;
  private final Selection selection;
  private final Executable executable;
  private final long nonzeros;
  private final PlanSource source;

  private final Object lock = new Object();

  // Null before their first use, and once the plan is closed. They are set under the lock.
  private volatile @Nullable Plan transposed;
  private volatile @Nullable ManyVectors manyVectors;

  /** With a template, the matrix gives only the pattern. */
  private Plan(
      CsrStorage matrix,
      @Nullable Template template,
      String name,
      Options options,
      Engines.Choice choice,
      Selection selection,
      Executable executable) {
    this.options = options;
    this.choice = choice;
    this.selection = selection;
    this.executable = executable;
    operands = new Operands(matrix.rows(), matrix.cols(), name);
    nonzeros = matrix.nonzeros();
    source = new PlanSource(executable, template == null ? matrix : null, template);
  }

  /** Returns a plan of which only {@link #multiplyFloats} may be used. */
  static Plan forFloats(CsrStorage matrix, Options options) {
    Engines.Choice choice = Engines.choose(options.backend());
    // Only sums in double precision are the same on every back end, and the profiler times those.
    boolean wide = options.reproducible() || options.selector() == Selector.PROFILER;
    return tune(
        matrix,
        "the matrix",
        options,
        wide ? choice : new Engines.Choice(choice.engine().forFloats(), choice.reason()));
  }

  private static Plan tune(CsrStorage matrix, String name, Options options, Engines.Choice choice) {
    Selection selection = Selectors.select(matrix, options, options.model().model, choice.engine());
    Executable executable = new Executable(matrix, selection.recipe(), choice.engine());
    return new Plan(matrix, null, name, options, choice, selection, executable);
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
    return tune(
        Storages.of(matrix),
        "the matrix",
        options,
        Engines.choose(requireNonNull(options, "options").backend()));
  }

  @Override
  public int rows() {
    return operands.rows();
  }

  @Override
  public int cols() {
    return operands.cols();
  }

  /** Returns the most threads that this plan may use. */
  public int threads() {
    return options.threads();
  }

  /** Returns the matrix that this plan multiplies by. */
  public CsrMatrix matrix() {
    return new CsrMatrix(source.matrix());
  }

  /** Sets y = A x. */
  @Override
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

  /** Sets y[v] = A x[v] for each vector. {@link #multiplyInterleaved} is faster for several. */
  public void multiply(double[][] x, double[][] y) {
    operands.check(x, y);
    for (int v = 0; v < x.length; v++) {
      executable.multiply(1, x[v], 0, 0, y[v], 0);
    }
  }

  /**
   * Sets Y = A X for {@code count} vectors at once. Entry j of vector v is {@code x[j * count +
   * v]}, and likewise in y.
   */
  public void multiplyInterleaved(int count, double[] x, double[] y) {
    operands.checkInterleaved(count, x, y);
    if (count == 1) {
      multiply(x, y);
    } else {
      CsrStorage matrix = source.matrix();
      manyVectors(matrix).multiply(matrix, count, x, y);
    }
  }

  private ManyVectors manyVectors(CsrStorage matrix) {
    ManyVectors made = manyVectors;
    if (made != null) {
      return made;
    }
    synchronized (lock) {
      if (manyVectors == null) {
        manyVectors = new ManyVectors(choice.engine(), threads(), Selectors.isScattered(matrix));
      }
      return manyVectors;
    }
  }

  void multiplyFloats(float alpha, float[] x, float beta, float[] y) {
    operands.check(x, y);
    executable.multiply(alpha, x, beta, y);
  }

  /**
   * Sets y = A x for a square A, and returns the dot product of x and y, formed in the same pass.
   */
  @Override
  public double multiplyDot(double[] x, double[] y) {
    if (rows() != cols()) {
      throw new IllegalArgumentException(
          "multiplyDot needs a square matrix, but this is " + rows() + " x " + cols());
    }
    if (options.reproducible()) {
      return LinearOperator.super.multiplyDot(x, y); // the fused order depends on the threads
    }
    operands.checkWhole(x, y);
    operands.checkApart(x, y);
    return executable.multiplyDot(x, y);
  }

  /**
   * Sets y = A<sup>T</sup> x. The first such call tunes the transpose, which the plan then keeps.
   */
  @Override
  public void multiplyTransposed(double[] x, double[] y) {
    transposed().multiply(x, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y. */
  public void multiplyTransposed(double alpha, double[] x, double beta, double[] y) {
    transposed().multiply(alpha, x, beta, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y, for segments of doubles. */
  public void multiplyTransposed(double alpha, MemorySegment x, double beta, MemorySegment y) {
    transposed().multiply(alpha, x, beta, y);
  }

  Plan transposed() {
    Plan made = transposed;
    if (made != null) {
      return made;
    }
    synchronized (lock) {
      if (transposed == null) {
        transposed =
            tune(Derived.transpose(source.matrix()), "the transposed matrix", options, choice);
      }
      return transposed;
    }
  }

  /**
   * Returns a plan for new values on the same pattern, given as to {@link CsrMatrix#withValues}.
   * This plan is unchanged; close each when it is done.
   *
   * <p>The first call costs about as much as tuning. Later ones, on this plan or on those that it
   * returned, only copy. Values that break a symmetry or a dictionary in use are tuned afresh.
   */
  public Plan withValues(double[] values) {
    Template mould =
        selection.recipe().strategy().needs() == Layout.IN_PLACE
            ? null
            : source.template(selection.recipe(), choice.engine());
    CsrStorage pattern = mould == null ? source.matrix() : mould.pattern();
    double[] arranged = pattern.arrange(values);
    Executable filled = mould == null ? null : mould.fill(arranged);
    if (filled == null) {
      return tune(pattern.withValues(arranged, threads()), operands.matrix(), options, choice);
    }
    return new Plan(pattern, mould, operands.matrix(), options, choice, selection, filled);
  }

  /** Returns the bottleneck, the recipe and the back end, each with its reason, as text. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} says, as a record. */
  public Explanation explanation() {
    return explainer().explain();
  }

  /** Returns the layouts that each panel of rows was given, from the first row to the last. */
  public List<Panel> panels() {
    return explainer().panels();
  }

  private Explainer explainer() {
    return new Explainer(selection, choice, options.model().model, executable, rows(), nonzeros);
  }

  /**
   * Waits for calls under way, then frees the plan's memory. A plan that is never closed is freed
   * once it is unreachable.
   */
  @Override
  public void close() {
    Plan other;
    ManyVectors many;
    synchronized (lock) {
      source.close();
      other = transposed;
      many = manyVectors;
      transposed = null;
      manyVectors = null;
    }
    executable.close();
    if (many != null) {
      many.close();
    }
    if (other != null) {
      other.close();
    }
  }
}
