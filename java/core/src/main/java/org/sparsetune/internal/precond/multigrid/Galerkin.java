package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * The coarse matrix Pᵀ A P. For each aggregate, its rows of Pᵀ A are made and at once multiplied by
 * P, so that product is never stored. The general {@code Product} takes nearly twice as long, since
 * it sorts its rows and cannot know that all rows of P have one length.
 */
final class Galerkin {
  private Galerkin() {}

  /** Takes the prolongator whose transpose restricts. Only a scalar one may differ from P. */
  static CompressedRows product(
      Prolongator left, CompressedRows matrix, Prolongator p, int threads) {
    Weights weights = left.weights();
    long perMember = matrix.nonzeros() * p.blockSize() / matrix.rows() + 1;
    return RowCollector.collect(
        new Partition(weights.aggregates, node -> weights.members.start[node] * perMember, threads),
        p.cols(),
        p.modes(),
        () ->
            p.isScalar() ? new ScalarRows(weights, matrix, p.weights()) : new BlockRows(matrix, p));
  }

  /** Returns a bound on the columns of an aggregate's rows of Pᵀ A. */
  static long mostColumns(RowCells a, Weights weights, int blockSize, int aggregate) {
    long terms = 0;
    for (int k = weights.members.start[aggregate]; k < weights.members.start[aggregate + 1]; k++) {
      int row = weights.node(weights.members.slots[k]) * blockSize;
      terms += a.rowStart(row + blockSize) - a.rowStart(row);
    }
    return Math.min(terms, a.rows());
  }

  /** The rows for one unknown a node. */
  private static final class ScalarRows implements RowCollector.Maker {
    private final RowCells a;
    private final Weights left;
    private final Weights right;
    private final RowSums partial = new RowSums();
    private final RowSums coarse = new RowSums();

    ScalarRows(Weights left, CompressedRows matrix, Weights right) {
      a = new RowCells(matrix);
      this.left = left;
      this.right = right;
    }

    @Override
    public void append(int node, RowPanel panel) {
      partial.begin(mostColumns(a, left, 1, node));
      for (int k = left.members.start[node]; k < left.members.start[node + 1]; k++) {
        int slot = left.members.slots[k];
        partial.addRow(a, left.node(slot), left.weight[slot]);
      }
      coarse.begin(Math.min(right.aggregates, (long) partial.size * right.slots));
      coarse.addProduct(partial, right);
      coarse.moveTo(panel);
    }
  }
}
