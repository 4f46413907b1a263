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
        new Partition(weights.aggregates, node -> weights.start[node] * perMember, threads),
        p.cols(),
        p.modes(),
        () ->
            p.isScalar() ? new ScalarRows(weights, matrix, p.weights()) : new BlockRows(matrix, p));
  }

  /** The rows for one unknown a node. */
  private static final class ScalarRows implements RowCollector.Maker {
    private final RowCells a;
    private final int rows;
    private final Weights weights;
    private final Weights right;
    private final DenseRow partial = new DenseRow();
    private final DenseRow coarse = new DenseRow();

    ScalarRows(Weights weights, CompressedRows matrix, Weights right) {
      a = new RowCells(matrix);
      rows = matrix.rows();
      this.weights = weights;
      this.right = right;
    }

    @Override
    public void append(int node, RowPanel panel) {
      long terms = 0;
      for (int k = weights.start[node]; k < weights.start[node + 1]; k++) {
        terms += a.rowLength(weights.node(weights.members[k]));
      }
      partial.begin(rows, terms);
      for (int k = weights.start[node]; k < weights.start[node + 1]; k++) {
        int slot = weights.members[k];
        partial.addRow(a, weights.node(slot), weights.weight[slot]);
      }
      coarse.begin(weights.aggregates, (long) partial.size * right.slots);
      coarse.addProduct(partial, right);
      coarse.moveTo(panel);
    }
  }
}
