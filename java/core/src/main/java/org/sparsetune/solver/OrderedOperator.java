package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;

/**
 * An operator, which for a matrix is a plan of its own in a numbering that suits the cache. A few
 * interleaved vectors are far larger than one, so that matters more than a layout would.
 */
final class OrderedOperator implements AutoCloseable {
  final LinearOperator operator;

  /** Where the operator has each of the caller's unknowns, or null if they stay. */
  final int @Nullable [] places;

  /** The number of entries, or -1 if the operator is the caller's. */
  final long nonzeros;

  OrderedOperator(LinearOperator operator) {
    this.operator = operator;
    places = null;
    nonzeros = -1;
  }

  private OrderedOperator(CsrMatrix matrix, int @Nullable [] places, Options options) {
    operator = plan(matrix, options);
    this.places = places;
    nonzeros = matrix.nonzeros();
  }

  /**
   * Returns a plan for interleaved vectors. Those are multiplied on the matrix's own arrays, so it
   * is not tuned, and it sums in order, so the threads do not change the bits.
   */
  static Plan plan(CsrMatrix matrix, Options options) {
    return Plan.tune(matrix, options.reproducible(true).expectedCalls(1));
  }

  /** Orders a square matrix breadth first if it is scattered, as a mesher leaves it. */
  static OrderedOperator of(CsrMatrix matrix, boolean isOrdered, Options options) {
    Permutation order;
    try (Csr a = Insides.borrow(matrix)) {
      order =
          isOrdered || a.rows() != a.cols()
              ? Permutation.identity(0)
              : BreadthFirst.ifWorthwhile(a, 1);
    }
    if (order.isIdentity()) {
      return new OrderedOperator(matrix, null, options);
    }
    try (CsrMatrix ordered = matrix.permuted(order.oldIndices())) {
      return new OrderedOperator(ordered, order.newIndices(), options);
    }
  }

  boolean isPlan() {
    return nonzeros >= 0;
  }

  OrderedOperator transposed(Options options) {
    if (!isPlan()) {
      return new OrderedOperator(new Transposed(operator));
    }
    try (CsrMatrix matrix = ((Plan) operator).matrix();
        CsrMatrix transpose = matrix.transpose()) {
      return new OrderedOperator(transpose, places, options);
    }
  }

  @Override
  public void close() {
    if (isPlan()) {
      ((Plan) operator).close();
    }
  }

  private record Transposed(LinearOperator of) implements LinearOperator {
    @Override
    public int rows() {
      return of.cols();
    }

    @Override
    public int cols() {
      return of.rows();
    }

    @Override
    public void multiply(double[] x, double[] y) {
      of.multiplyTransposed(x, y);
    }

    @Override
    public void multiply(double[][] x, double[][] y) {
      of.multiplyTransposed(x, y);
    }
  }
}
