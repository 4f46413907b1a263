package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;

/**
 * The coarse matrix Pᵀ A P. For each aggregate, its rows of Pᵀ A are made and at once multiplied by
 * P, so that product is never stored.
 */
final class Galerkin {
  private Galerkin() {}

  static CompressedRows product(CompressedRows matrix, Prolongator p, int threads) {
    Weights weights = p.weights();
    if (p.isScalar()) {
      try (CompressedRows right = weights.toMatrix(threads)) {
        return product(right, matrix, right, threads);
      }
    }
    long perMember = matrix.nonzeros() * p.blockSize() / matrix.rows() + 1;
    return RowCollector.collect(
        new Partition(weights.aggregates, node -> weights.members.start[node] * perMember, threads),
        p.cols(),
        p.modes(),
        () -> new BlockRows(matrix, p));
  }

  /** Restricts with the transpose of other weights than those of P. */
  static CompressedRows product(Weights left, CompressedRows matrix, Weights right, int threads) {
    try (CompressedRows r = left.toMatrix(threads);
        CompressedRows p = right.toMatrix(threads)) {
      return product(r, matrix, p, threads);
    }
  }

  private static CompressedRows product(
      CompressedRows left, CompressedRows matrix, CompressedRows right, int threads) {
    try (Csr transposed = Transpose.of(left, threads)) {
      return Product.of(transposed, matrix, right, threads);
    }
  }
}
