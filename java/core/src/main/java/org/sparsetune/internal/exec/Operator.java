package org.sparsetune.internal.exec;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.Permutation;

/**
 * Anything that applies itself to vectors: a tuned matrix, a user's operator, or an approximate
 * inverse. Whoever makes one closes it.
 */
public interface Operator extends AutoCloseable {
  int rows();

  int cols();

  /**
   * Returns 2 if it is linear on complex vectors, each of whose numbers is two of its entries, and
   * else 1.
   */
  default int parts() {
    return 1;
  }

  /** Sets y = A x, without reading y or changing x. */
  void apply(double[] x, double[] y);

  /** Sets y[v] = A x[v] for each vector. */
  default void apply(double[][] x, double[][] y) {
    Passes.checkCounts(x, y);
    for (int v = 0; v < x.length; v++) {
      apply(x[v], y[v]);
    }
  }

  /** Sets y = A x for a square A, and returns the dot product of x and y. */
  default double applyDot(double[] x, double[] y, Vectors vectors) {
    apply(x, y);
    return vectors.passes.dot(x, y);
  }

  /** Returns a view of the transpose, which lasts as long as this. */
  default Operator transposed() {
    throw new UnsupportedOperationException("the operator has no transpose");
  }

  /** Returns whether it stands for the same matrix all its life. */
  default boolean isImmutable() {
    return true;
  }

  /** Returns what a reader makes of the entries, or null if they are hidden. */
  default <T> @Nullable T readEntries(Function<RowCells, T> reader) {
    return null;
  }

  /** Returns the numbering of its vectors, if that is not the one of {@link #readEntries}. */
  default @Nullable Permutation numbering() {
    return null;
  }

  /** Returns a view for vectors in the numbering that suits it best, which may be this. */
  default Operator inOwnNumbering() {
    return this;
  }

  @Override
  default void close() {}
}
