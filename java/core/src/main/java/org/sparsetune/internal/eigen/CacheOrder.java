package org.sparsetune.internal.eigen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Submatrix;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.DegreeOrder;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The numbering that a search works in. A few interleaved vectors are far larger than one, so the
 * cache matters more than a layout would. A scattered mesh is ordered breadth first. A graph gets
 * its hubs first, and keeps only as many empty rows and columns as values are wanted, since each
 * adds one more zero to the spectrum.
 */
final class CacheOrder implements AutoCloseable {
  /** The given matrix in this order. */
  final Operator matrix;

  private final Operator given;
  private final Resources resources;
  private final List<Operator> owned = new ArrayList<>();

  /** The caller's index at each place, or null if all stay. */
  private int @Nullable [] rows;

  private int @Nullable [] columns;

  /**
   * Orders a matrix whose entries are at hand.
   *
   * @param mayMove false if an operator that hides its entries must share the numbering
   * @param emptyKept how many empty rows a graph keeps, or 0 if it must not be taken for a graph
   */
  CacheOrder(
      Operator given,
      boolean isSymmetric,
      boolean mayMove,
      int emptyKept,
      @Nullable NearNullVectors modes,
      Resources resources) {
    this.given = given;
    this.resources = resources;
    if (mayMove && given instanceof TunedOperator stored) {
      try (Csr a = stored.shareMatrix()) {
        if (!(emptyKept > 0 && putsHubsFirst(a, isSymmetric, emptyKept)) && a.rows() == a.cols()) {
          // Multigrid needs each node's unknowns together.
          int blockSize =
              modes != null ? modes.blockSize() : isSymmetric ? RowSample.of(a).blockSize() : 1;
          Permutation order = BreadthFirst.ifWorthwhile(a, blockSize, resources.threads());
          rows = order.isIdentity() ? null : order.oldIndices();
          columns = rows;
        }
      }
    }
    matrix = owned.isEmpty() ? renumbered(given) : owned.getFirst();
  }

  private boolean putsHubsFirst(Csr a, boolean isSymmetric, int emptyKept) {
    int[] byRow = DegreeOrder.ofRows(a, emptyKept);
    int[] byColumn = isSymmetric ? byRow : DegreeOrder.ofColumns(a, emptyKept);
    if (byRow == null && byColumn == null) {
      return false;
    }
    byRow = byRow == null ? Ints.ascending(a.rows()) : byRow;
    byColumn = byColumn == null ? Ints.ascending(a.cols()) : byColumn;
    try (Csr ordered = Submatrix.of(a, byRow, byColumn, resources.threads())) {
      if (ordered.nonzeros() < a.nonzeros()) {
        return false; // an empty row's column has entries
      }
      rows = byRow;
      columns = byColumn;
      return owned.add(BlockProduct.operatorOf(ordered, resources));
    }
  }

  /** Returns a square operator with entries in this order, which lasts until this is closed. */
  Operator renumbered(Operator square) {
    if (rows == null) {
      return square;
    }
    try (Csr a = ((TunedOperator) square).shareMatrix();
        Csr ordered = Submatrix.permuted(a, rows, resources.threads())) {
      owned.add(BlockProduct.operatorOf(ordered, resources));
      return owned.getLast();
    }
  }

  @Nullable NearNullVectors renumbered(@Nullable NearNullVectors modes) {
    return rows == null || modes == null ? modes : modes.permuted(Permutation.ofOldIndices(rows));
  }

  double[][] renumbered(double[][] vectors) {
    int[] order = rows;
    return order == null
        ? vectors
        : Arrays.stream(vectors).map(x -> DenseMatrices.picked(x, order)).toArray(double[][]::new);
  }

  /** Returns a vector in the caller's numbering, which may be the same array. */
  double[] inGivenOrder(double[] vector) {
    double[][] vectors = {vector};
    restoreRows(vectors);
    return vectors[0];
  }

  int givenRow(int row) {
    return rows == null ? row : rows[row];
  }

  /** Replaces vectors with an entry for each row by those in the caller's numbering. */
  void restoreRows(double[][] vectors) {
    restore(vectors, rows, given.rows());
  }

  void restoreColumns(double[][] vectors) {
    restore(vectors, columns, given.cols());
  }

  private void restore(double[][] vectors, int @Nullable [] order, int length) {
    for (int j = 0; order != null && j < vectors.length; j++) {
      double[] whole = new double[length];
      new Vectors(resources.threads()).scatter(1, vectors[j], order, whole);
      vectors[j] = whole;
    }
  }

  @Override
  public void close() {
    owned.forEach(Operator::close);
  }
}
