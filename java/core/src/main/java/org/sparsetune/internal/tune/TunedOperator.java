package org.sparsetune.internal.tune;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Patterns;
import org.sparsetune.internal.algebra.RealForm;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;

/**
 * A tuned matrix as an operator. A complex one is the operator of its {@link RealForm}, which is
 * also what it shows to those that read a {@link Csr}.
 *
 * <p>One that is made {@linkplain #onDemand on demand} is tuned at its first multiply, and so are
 * those for its new values. A solver that factorises thus never pays for tuning.
 */
public final class TunedOperator implements Operator {

  /** What is tuned on demand. The operator owns a share of both. */
  private record Source(PlanFamily family, AnyCsr matrix) {}

  private final int rows;
  private final int cols;
  private final int parts;
  private final int threads;
  private final @Nullable Source source;

  private volatile @Nullable TunedMatrix tuned;
  private volatile boolean closed;

  /** Takes the matrix over. */
  public TunedOperator(TunedMatrix tuned) {
    this.tuned = tuned;
    parts = tuned.settings().precision().parts();
    rows = parts * tuned.encoded().tasks().rows();
    cols = parts * tuned.encoded().tasks().cols();
    threads = tuned.settings().threads();

    source = null;
  }

  private TunedOperator(Source source) {
    this.source = source;
    parts = source.matrix.parts();
    rows = parts * source.matrix.rows();
    cols = parts * source.matrix.cols();
    threads = source.family.settings().threads();
  }

  /** Tunes a matrix, which it shares. */
  public static TunedOperator of(AnyCsr matrix, Settings settings) {
    return new TunedOperator(TunedMatrix.tune(matrix, settings));
  }

  /** Shares a matrix, and tunes it only if it is ever multiplied. */
  public static TunedOperator onDemand(AnyCsr matrix, Settings settings) {
    return new TunedOperator(new Source(new PlanFamily(settings, "the matrix"), matrix.share()));
  }

  /** Returns an operator for the matrix that a function makes from this one, on its pattern. */
  public TunedOperator withValues(UnaryOperator<AnyCsr> change) {
    try (AnyCsr next = readValues(change)) {
      if (source == null) {
        return new TunedOperator(tuned().withMatrix(next));
      }
      return new TunedOperator(
          new Source(ifOpen(source.family.tryShare(), PlanFamily::close), next.share()));
    }
  }

  /** Returns the same for the values of a matrix of its own type, whose pattern must be equal. */
  public TunedOperator withValuesOf(AnyCsr next) {
    return withValues(
        old -> next.mapParts(part -> Patterns.withValuesOf(old.real(), part, threads)));
  }

  private <T> T ifOpen(@Nullable T share, Consumer<T> close) {
    if (share != null && !closed) {
      return share;
    }
    if (share != null) {
      close.accept(share);
    }
    throw new IllegalStateException("the plan is closed");
  }

  /** Returns whether multiplying would first tune it. */
  public boolean awaitsTuning() {
    return tuned == null;
  }

  public TunedMatrix tuned() {
    TunedMatrix made = tuned;
    return made != null ? made : tune();
  }

  private synchronized TunedMatrix tune() {
    TunedMatrix made = tuned;
    if (made == null) {
      try (AnyCsr matrix = shareValues()) {
        made = new TunedMatrix(requireNonNull(source).family, matrix);
      }
      tuned = made;
    }
    return made;
  }

  /** Returns a share of the real or complex matrix, for the caller to close. */
  public AnyCsr shareValues() {
    return source != null
        ? ifOpen(source.matrix.tryShare(), AnyCsr::close)
        : tuned().encoded().shareValues();
  }

  /** Lends the same to a function, and returns its result. */
  public <T> T readValues(Function<AnyCsr, T> reader) {
    try (AnyCsr matrix = shareValues()) {
      return reader.apply(matrix);
    }
  }

  /** Returns a real matrix for the caller to close. That of a complex one is made at each call. */
  public Csr shareMatrix() {
    return readValues(matrix -> RealForm.of(matrix, threads));
  }

  /** Lends the same to a function, and returns its result. */
  public <T> T withMatrix(Function<Csr, T> reader) {
    try (Csr matrix = shareMatrix()) {
      return reader.apply(matrix);
    }
  }

  public Multiplication begin() {
    return tuned().encoded().begin();
  }

  public int threads() {
    return threads;
  }

  @Override
  public int parts() {
    return parts;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int cols() {
    return cols;
  }

  @Override
  public void apply(double[] x, double[] y) {
    try (Multiplication product = begin()) {
      product.of(x, y).scaleAndAdd(1, 0);
    }
  }

  @Override
  public double applyDot(double[] x, double[] y, Vectors vectors) {
    return applyDot(x, y);
  }

  /** The multiply takes the dot product in the same pass. */
  public double applyDot(double[] x, double[] y) {

    try (Multiplication product = begin()) {
      return product.of(x, y).dot();
    }
  }

  @Override
  public TunedOperator transposed() {
    return new TunedOperator(tuned().transposed());
  }

  @Override
  public <T> T readEntries(Function<RowCells, T> reader) {

    return withMatrix(matrix -> reader.apply(new CsrCells(matrix)));
  }

  public double[] diagonal() {

    return withMatrix(matrix -> RowValues.diagonal(matrix, threads));
  }

  /** Returns the numbering that tuning chose, or null if it kept the matrix's. */
  public @Nullable Permutation ownNumbering() {
    TaskList.Renumbered own = tuned().encoded().tasks().renumbered();
    return own == null ? null : own.order().widened(parts);
  }

  /**
   * Returns an order of the rows that suits the cache, in which each node's unknowns are together.
   */
  public Permutation localOrder(int blockSize) {
    Permutation own = awaitsTuning() ? null : ownNumbering();
    if (own != null) {
      return own.keepingBlocks(blockSize);
    }
    return withMatrix(matrix -> BreadthFirst.ifWorthwhile(matrix, blockSize, threads));
  }

  @Override
  public Operator inOwnNumbering() {
    Permutation own = ownNumbering();
    return own == null ? this : new Renumbered(this, own);
  }

  private record Renumbered(TunedOperator matrix, Permutation numbering) implements Operator {
    @Override
    public int parts() {
      return matrix.parts;
    }

    @Override
    public int rows() {
      return matrix.rows;
    }

    @Override
    public int cols() {
      return matrix.cols;
    }

    @Override
    public void apply(double[] x, double[] y) {
      try (Multiplication product = matrix.begin()) {
        product.of(x, y).inPlanNumbering().scaleAndAdd(1, 0);
      }
    }

    @Override
    public double applyDot(double[] x, double[] y, Vectors vectors) {
      try (Multiplication product = matrix.begin()) {
        return product.of(x, y).inPlanNumbering().dot();
      }
    }

    @Override
    public <T> T readEntries(Function<RowCells, T> reader) {
      return matrix.readEntries(reader);
    }
  }

  @Override
  public synchronized void close() {
    if (source != null && !closed) {
      source.family.close();
      source.matrix.close();
    }
    closed = true;
    TunedMatrix made = tuned;
    if (made != null) {
      made.close();
    }
  }
}
