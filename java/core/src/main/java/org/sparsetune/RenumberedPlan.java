package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * A {@link Plan} for vectors that stay in its own numbering. A plan that has renumbered its matrix
 * moves x and y at each multiply. An iteration can instead move its vectors here once, multiply as
 * often as it likes, and move the result back. This is a view, which ends when its plan is closed.
 */
public final class RenumberedPlan implements LinearOperator {
  private final TunedOperator plan;

  /** Null if the plan keeps the caller's numbering. */
  private final @Nullable Permutation order;

  RenumberedPlan(TunedOperator plan) {
    this.plan = plan;
    order = plan.ownNumbering();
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
    return order == null ? IntStream.range(0, rows()).toArray() : order.oldIndices().clone();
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
    if (order == null) {
      System.arraycopy(source, 0, target, 0, length);
    } else if (gathers) {
      order.toNew(source, target, new Vectors(plan.threads()));
    } else {
      order.toOld(source, target, new Vectors(plan.threads()));
    }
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
    try (Multiplication product = plan.begin()) {
      product.of(x, y).inPlanNumbering().scaleAndAdd(alpha, beta);
    }
  }

  /** Sets y = alpha A x + beta y, for segments of doubles. */
  public void multiply(double alpha, MemorySegment x, double beta, MemorySegment y) {
    try (Multiplication product = plan.begin()) {
      product.of(x, y, Precision.DOUBLE).inPlanNumbering().scaleAndAdd(alpha, beta);
    }
  }

  @Override
  public double multiplyDot(double[] x, double[] y) {
    try (Multiplication product = plan.begin()) {
      return product.of(x, y).inPlanNumbering().dot();
    }
  }
}
