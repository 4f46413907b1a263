package org.sparsetune.internal.exec;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.ViewPasses;
import org.sparsetune.internal.format.TaskList;

/**
 * One thread's use of an {@link EncodedMatrix}: point {@link #x} and {@link #y} at vectors, run an
 * operation, and close. The matrix cannot be freed in between. Each operation checks its operands
 * before it touches y.
 */
public final class Multiplication implements AutoCloseable {
  private final EncodedMatrix matrix;
  private final TaskList list;
  private final OperandChecks checks;
  private final Operands given = new Operands();
  private int[] phases;

  // Each of these is made when it is first needed.
  private @Nullable TaskRunner runner;
  private @Nullable Operands copies;
  private @Nullable ViewPasses passes;
  private @Nullable ManyVectors manyVectors;

  Multiplication(EncodedMatrix matrix, String name) {
    this.matrix = matrix;
    list = matrix.tasks();
    phases = list.phases();
    checks =
        new OperandChecks(list.rows(), list.cols(), matrix.kernels().precision().parts(), name);
  }

  public DenseVector x() {
    return given.x();
  }

  public DenseVector y() {
    return given.y();
  }

  public DenseVector b() {
    return given.b();
  }

  public DenseVector d() {
    return given.d();
  }

  public Multiplication of(double[] x, double[] y) {
    x().wrap(x);
    y().wrap(y);
    return this;
  }

  public Multiplication of(float[] x, float[] y) {
    x().wrap(x);
    y().wrap(y);
    return this;
  }

  public Multiplication of(MemorySegment x, MemorySegment y, Precision precision) {
    x().wrap(x, precision);
    y().wrap(y, precision);
    return this;
  }

  /** Has the vectors start at offsets in their arrays. */
  public Multiplication from(int xOffset, int yOffset) {
    checks.select(given, xOffset, yOffset);
    return this;
  }

  /** Takes the vectors to be in the encoding's own numbering. */
  public Multiplication inPlanNumbering() {
    TaskList.Renumbered own = list.renumbered();
    phases = own == null ? phases : own.phases();
    return this;
  }

  /** Sets y = alpha A x + beta y. A vector whose factor is 0 is not read. */
  public void scaleAndAdd(double alpha, double beta) {
    checks.check(given, Epilogue.SCALE_AND_ADD);
    if (alpha == 0) {
      passes().scale(beta, y(), y());
    } else {
      run(Epilogue.SCALE_AND_ADD, alpha, beta);
    }
  }

  /** Sets y = A x, and returns the dot product of x and y. */
  public double dot() {
    checks.check(given, Epilogue.DOT);
    if (!list.recipe().target().ordered()) {
      return run(Epilogue.DOT, 1, 0);
    }
    run(Epilogue.SCALE_AND_ADD, 1, 0);
    return passes().dot(x(), y()); // the tasks' own order would depend on the thread count
  }

  /** Sets y to the conjugate of a complex A, times x. Both vectors must be whole arrays. */
  public void conjugated() {
    checks.check(given, Epilogue.SCALE_AND_ADD);
    x().wrap(conjugate(requireNonNull(x().doubles()).clone()));
    run(Epilogue.SCALE_AND_ADD, 1, 0);
    conjugate(requireNonNull(y().doubles()));
  }

  private static double[] conjugate(double[] vector) {
    for (int i = 1; i < vector.length; i += 2) {
      vector[i] = -vector[i];
    }
    return vector;
  }

  /** Sets y = b - A x. */
  public void residual() {
    checks.check(given, Epilogue.RESIDUAL);
    run(Epilogue.RESIDUAL, -1, 1);
  }

  /** Sets y = x + d (b - A x), entry by entry. */
  public void relax() {
    checks.check(given, Epilogue.RELAX);
    run(Epilogue.RELAX, -1, 1);
  }

  /** Sets y[v] = A x[v] for arrays that {@code wrap} points x and y at. */
  public <T> void each(T[] x, T[] y, BiConsumer<T, T> wrap) {
    checks.checkPairs(x, y);
    for (int v = 0; v < x.length; v++) {
      wrap.accept(x[v], y[v]);
      checks.check(given, Epilogue.SCALE_AND_ADD);
    }
    for (int v = 0; v < x.length; v++) {
      wrap.accept(x[v], y[v]);
      scaleAndAdd(1, 0);
    }
  }

  /** Sets Y = A X, where x and y are arrays of {@code count} interleaved vectors. */
  public void interleaved(int count) {
    checks.checkInterleaved(given, count);
    if (manyVectors == null) {
      manyVectors = new ManyVectors(matrix);
    }
    if (manyVectors.isFaster(count)) {
      manyVectors.multiply(count, x(), y(), passes());
      return;
    }
    for (int v = 0; v < count; v++) {
      x().select(v, count, list.cols());
      y().select(v, count, list.rows());
      run(Epilogue.SCALE_AND_ADD, 1, 0);
    }
  }

  /**
   * Sets Y = AᵀA X, where x and y are arrays of {@code count} interleaved vectors.
   *
   * @param intercept whether A is taken to have a last column of ones
   */
  public void gram(int count, boolean intercept) {
    checks.checkGram(given, count, intercept);
    new GramProduct(matrix, count, intercept)
        .multiply(requireNonNull(x().doubles()), requireNonNull(y().doubles()));
  }

  /** Returns the seconds of each thread's share of y = A x when it runs alone. */
  public double[] shareSeconds(int batches) {
    checks.check(given, Epilogue.SCALE_AND_ADD);
    return runner().shareSeconds(isTaken() ? given : copies(Epilogue.SCALE_AND_ADD, 0), batches);
  }

  private boolean isTaken() {
    return runner().takes(x()) && runner().takes(y());
  }

  private double run(Epilogue epilogue, double alpha, double beta) {
    if (isTaken()) {
      return runner().multiply(phases, given, epilogue, alpha, beta);
    }
    Operands own = copies(epilogue, beta);
    double dot = runner().multiply(phases, own, epilogue, alpha, beta);
    passes().copy(own.y(), y());
    return dot;
  }

  /** Returns copies of the inputs, for vectors that the kernels cannot work on where they lie. */
  private Operands copies(Epilogue epilogue, double beta) {
    if (copies == null) {
      copies = new Operands();
    }
    copy(x(), copies.x(), true);
    copy(y(), copies.y(), beta != 0 && !epilogue.readsB());
    if (epilogue.readsB()) {
      copy(b(), copies.b(), true);
    }
    if (epilogue == Epilogue.RELAX) {
      copy(d(), copies.d(), true);
    }
    return copies;
  }

  private void copy(DenseVector from, DenseVector to, boolean isRead) {
    if (!to.isSet()) {
      runner().allocate(to, (int) from.length());
    }
    if (isRead) {
      passes().copy(from, to);
    }
  }

  private TaskRunner runner() {
    if (runner == null) {
      runner = matrix.newRunner();
    }
    return runner;
  }

  private ViewPasses passes() {
    if (passes == null) {
      passes = new ViewPasses(list.threads());
    }
    return passes;
  }

  /** Lets go of the caller's vectors, and of the matrix. */
  @Override
  public void close() {
    given.clear();
    phases = list.phases();
    matrix.giveBack(this);
  }

  /** Frees the scratch memory. */
  void free() {
    if (runner != null) {
      runner.close();
    }
    if (manyVectors != null) {
      manyVectors.close();
    }
  }
}
