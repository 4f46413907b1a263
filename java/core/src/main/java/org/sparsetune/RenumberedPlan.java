package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Multiplication;

/**
 * A {@link Plan} for vectors that stay in its own numbering. A plan that has renumbered its matrix
 * moves x and y at each multiply. An iteration can instead move its vectors here once, multiply as
 * often as it likes, and move the result back. This is a view, which ends when its plan is closed.
 */
public final class RenumberedPlan implements LinearOperator {
  private final Plan plan;

  /** Null if the plan keeps the caller's numbering. */
  private final int @Nullable [] order;

  RenumberedPlan(Plan plan, int @Nullable [] order) {
    this.plan = plan;
    this.order = order;
  }

  /** Returns whether the plan's numbering is the caller's, so that nothing needs to be moved. */
  public boolean isIdentity() {
    return order == null;
  }

  /**
   * Returns the caller's index of the unknown at each place, as {@link CsrMatrix#permuted} takes
   * it.
   */
  public int[] order() {
    return order == null ? IntStream.range(0, rows()).toArray() : order.clone();
  }

  /** Copies a vector from the caller's numbering to the plan's. */
  public void toPlan(double[] given, double[] renumbered) {
    move(given, renumbered, true);
  }

  /** Copies a vector from the plan's numbering back to the caller's. */
  public void fromPlan(double[] renumbered, double[] given) {
    move(renumbered, given, false);
  }

  @SuppressWarnings("ReferenceEquality") // only one array can overlap itself
  private void move(double[] source, double[] target, boolean gathers) {
    int length = requireNonNull(source, "source").length;
    if (requireNonNull(target, "target").length != length
        || (length != rows() && length != cols())) {
      throw new IllegalArgumentException(
          "the vectors have %d and %d entries, but the matrix is %d x %d"
              .formatted(length, target.length, rows(), cols()));
    }
    if (source == target && length > 0) {
      throw new IllegalArgumentException("a vector cannot be moved within one array");
    }
    int[] places = order;
    if (places == null) {
      System.arraycopy(source, 0, target, 0, length);
      return;
    }
    new Passes(plan.encoded().tasks().threads())
        .run(
            length,
            (from, to) -> {
              for (int i = from; i < to; i++) {
                target[gathers ? i : places[i]] = source[gathers ? places[i] : i];
              }
              return 0;
            });
  }

  @Override
  public int rows() {
    return plan.rows();
  }

  @Override
  public int cols() {
    return plan.cols();
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  /** Sets y = A x. */
  @Override
  public void multiply(double[] x, double[] y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = alpha A x + beta y. */
  public void multiply(double alpha, double[] x, double beta, double[] y) {
    try (Multiplication product = plan.encoded().begin()) {
      product.of(x, y).inPlanNumbering().scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = alpha A x + beta y, for segments of doubles. */
  public void multiply(double alpha, MemorySegment x, double beta, MemorySegment y) {
    try (Multiplication product = plan.encoded().begin()) {
      product.of(x, y, Precision.DOUBLE).inPlanNumbering().scaleAndAdd(alpha, beta);
    }
  }

  @Override
  public double multiplyDot(double[] x, double[] y) {
    try (Multiplication product = plan.encoded().begin()) {
      return product.of(x, y).inPlanNumbering().dot();
    }
  }
}
