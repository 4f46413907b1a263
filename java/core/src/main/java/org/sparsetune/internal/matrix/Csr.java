package org.sparsetune.internal.matrix;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * An immutable matrix: a {@link Pattern}, and one value for each of its positions. Each row's
 * columns ascend. Only an owner may read it.
 */
public final class Csr extends CompressedRows implements AnyCsr {
  private final EntryOrder order;

  /** Takes over one share of each part. */
  Csr(Pattern pattern, @Nullable OffHeap values, EntryOrder order) {
    super(pattern, values);
    this.order = order;
  }

  /**
   * Returns a matrix that shares a pattern, with values that {@code fill} writes over zeros. It
   * takes new values row by row.
   */
  public static Csr on(Pattern pattern, Consumer<MemorySegment> fill) {
    OffHeap values = filled(pattern, fill);
    return new Csr(pattern.share(), values, EntryOrder.rowByRow(pattern.nonzeros()));
  }

  private static OffHeap filled(Pattern pattern, Consumer<MemorySegment> fill) {
    OffHeap values = OffHeap.allocate(pattern.nonzeros() * Double.BYTES);
    try {
      fill.accept(values.segment());
      return values;
    } catch (RuntimeException | Error e) {
      values.close();
      throw e;
    }
  }

  @Override
  public void discardFrom(int row) {} // it may have other owners

  @Override
  public Csr real() {
    return this;
  }

  @Override
  public @Nullable Csr imaginary() {
    return null;
  }

  @Override
  public Csr share() {
    addOwner();
    return this;
  }

  @Override
  public @Nullable Csr tryShare() {
    return tryAddOwner() ? this : null;
  }

  @Override
  public Csr withValues(double[] given, int threads) {
    order.check(requireNonNull(given, "values"));
    OffHeap arranged = filled(pattern, to -> order.arrange(given, to, threads));
    return new Csr(pattern.share(), arranged, order.share());
  }

  /** Writes values that are given as for {@link #withValues} into an array, row by row. */
  public void arrange(double[] given, double[] rowByRow, int threads) {
    order.check(requireNonNull(given, "values"));
    if (order.sources() != null || order.positions() != null) {
      Arrays.fill(rowByRow, 0);
    }
    order.arrange(given, MemorySegment.ofArray(rowByRow), threads);
  }

  /** Returns a matrix on this pattern, which shares the values of one with an equal pattern. */
  public Csr withValuesOf(Csr next) {
    return new Csr(
        pattern.share(), next.values == null ? null : next.values.share(), order.share());
  }

  /** Returns the same matrix, which takes new values row by row. */
  public Csr inRowOrder() {
    return withOrder(EntryOrder.rowByRow(nonzeros()));
  }

  /** Returns the same matrix with another order, which it takes over. */
  Csr withOrder(EntryOrder newOrder) {
    return new Csr(pattern.share(), values == null ? null : values.share(), newOrder);
  }

  EntryOrder order() {
    return order;
  }

  public Pattern pattern() {
    return pattern;
  }

  public CsrView view() {
    return view;
  }

  /** Returns a view that throws once the arena is closed. The matrix must be owned until then. */
  public CsrView viewIn(Arena arena) {
    return new CsrView(
        pattern.rowPtrIn(arena),
        pattern.colIdxIn(arena),
        values == null ? null : values.segmentIn(arena));
  }

  @Override
  protected void free() {
    super.free();
    order.close();
  }
}
