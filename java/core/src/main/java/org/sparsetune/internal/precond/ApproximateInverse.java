package org.sparsetune.internal.precond;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Checks;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.tune.TunedOperator;

/** A preconditioner: an operator that takes r to about the solution of A z = r. */
public interface ApproximateInverse extends Operator {
  /** The form of a preconditioner that treats each entry alone. */
  interface Entrywise {
    void apply(double[] r, double[] z, int from, int to);
  }

  /** The form that also sets the product to A z. */
  interface WithProduct {
    void apply(double[] r, double[] z, double[] product);
  }

  /** One level of multigrid. The public {@code Multigrid.Level} explains the parts. */
  record LevelSummary(int rows, long nonzeros, int visits, boolean solvedDirectly) {}

  /** Returns what an explanation calls it. */
  String name();

  /**
   * Returns whether z is always the same matrix times r, to the precision of doubles. It is not
   * with floats, nor with pivoted factors, whose rounding can be far above that of a product.
   */
  default boolean isLinear() {
    return false;
  }

  /**
   * Returns the preconditioner for new values, without changing this one. Unless that is this one
   * again, it is the caller's to close. One that is built from a matrix's values overrides this.
   */
  default ApproximateInverse refreshed(TunedOperator matrix) {
    return this;
  }

  @Override
  default int cols() {
    return rows();
  }

  /** Returns what a solve's result should say of it, or nothing. */
  default String note() {
    return "";
  }

  /** Returns why it could not be built, if so. */
  default @Nullable Status failure() {
    return null;
  }

  default @Nullable Entrywise entrywise() {
    return null;
  }

  /** Returns the form that multiplies by this operator too, if the two cost less together. */
  default @Nullable WithProduct withProduct(Operator matrix) {
    return null;
  }

  /**
   * Returns a view that multiplies by a matrix in this one's own numbering, if it holds those very
   * values and so spares the tuning of a plan.
   */
  default @Nullable Operator productWith(Operator matrix) {
    return null;
  }

  /** Returns a view for renumbered vectors, which lasts as long as this; or null if it has none. */
  default @Nullable ApproximateInverse in(Permutation numbering) {
    return null;
  }

  /**
   * Takes new values in part and in place, which is far quicker than {@link #refreshed}, or returns
   * false and changes nothing. Only a sole owner may call it.
   */
  default boolean adapts(TunedOperator matrix) {
    return false;
  }

  /**
   * Returns whether it is multigrid for one unknown a node, whose coarse levels found every part of
   * the matrix either firmly held or floating.
   */
  default boolean isFirmScalarMultigrid() {
    return false;
  }

  /** Returns how many parts of the matrix multigrid found to be held by nothing but rounding. */
  default int floatingParts() {
    return 0;
  }

  /** Returns whether it is known to come from these very values. */
  default boolean isBuiltFor(Operator matrix) {
    return false;
  }

  /** Returns the levels of any multigrid in it. */
  default List<LevelSummary> levels() {
    return List.of();
  }

  static void checkSquare(int rows, int cols) {
    Checks.square("a preconditioner", rows, cols);
  }

  /** Takes what errors call the operator. */
  static void checkLengths(String name, int rows, double[] r, double[] z) {
    if (r.length != rows || z.length != rows) {
      throw new IllegalArgumentException(
          "%s has %d rows, but the vectors have %d and %d entries"
              .formatted(name, rows, r.length, z.length));
    }
  }
}
