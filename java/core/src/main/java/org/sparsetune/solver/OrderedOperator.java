package org.sparsetune.solver;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.BreadthFirst;
import org.sparsetune.internal.algebra.DegreeOrder;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;

/**
 * An operator, which for a matrix is a plan of its own in a numbering that suits the cache. A few
 * interleaved vectors are far larger than one, so that matters more than a layout would.
 */
final class OrderedOperator implements AutoCloseable {
  final LinearOperator operator;

  // Where the operator has each of the caller's rows and columns, or null if they stay.
  final int @Nullable [] rowPlaces;
  final int @Nullable [] columnPlaces;

  /** The number of entries, or -1 if the operator is the caller's. */
  final long nonzeros;

  OrderedOperator(LinearOperator operator) {
    this.operator = operator;
    rowPlaces = null;
    columnPlaces = null;
    nonzeros = -1;
  }

  private OrderedOperator(
      CsrMatrix matrix,
      int @Nullable [] rowPlaces,
      int @Nullable [] columnPlaces,
      Options options) {
    operator = plan(matrix, options);
    this.rowPlaces = rowPlaces;
    this.columnPlaces = columnPlaces;
    nonzeros = matrix.nonzeros();
  }

  /**
   * Returns a plan for interleaved vectors. Those are multiplied on the matrix's own arrays, so it
   * is not tuned, and it sums in order, so the threads do not change the bits.
   */
  static Plan plan(CsrMatrix matrix, Options options) {
    return Plan.tune(matrix, options.reproducible(true).expectedCalls(1));
  }

  /** Puts the hubs of a graph first, and orders a mesh breadth first. */
  static OrderedOperator of(CsrMatrix matrix, boolean isSymmetric, Options options) {
    int[] rows;
    int[] columns;
    try (Csr a = CsrHandles.borrow(matrix)) {
      rows = DegreeOrder.ofRows(a);
      columns = isSymmetric ? rows : DegreeOrder.ofColumns(a);
      RowOrder mesh =
          rows == null && columns == null && a.rows() == a.cols()
              ? RowOrder.of(a, 1)
              : RowOrder.GIVEN;
      if (!mesh.equals(RowOrder.GIVEN)) {
        rows = IntStream.range(0, a.rows()).map(mesh::row).toArray();
        columns = rows;
      }
    }
    if (rows == null && columns == null) {
      return new OrderedOperator(matrix, null, null, options);
    }
    rows = rows == null ? IntStream.range(0, matrix.rows()).toArray() : rows;
    columns = columns == null ? IntStream.range(0, matrix.cols()).toArray() : columns;
    try (CsrMatrix ordered =
        Arrays.equals(rows, columns) ? matrix.permuted(rows) : matrix.submatrix(rows, columns)) {
      return new OrderedOperator(
          ordered, BreadthFirst.inverse(rows), BreadthFirst.inverse(columns), options);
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
      return new OrderedOperator(
          transpose, /* rowPlaces= */ columnPlaces, /* columnPlaces= */ rowPlaces, options);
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
