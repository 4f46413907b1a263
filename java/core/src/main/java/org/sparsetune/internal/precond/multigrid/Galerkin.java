package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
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

  /** The rows for one unknown a node. */
  private static final class ScalarRows implements RowCollector.Maker {
    private final MemberRows members;
    private final float[] left;
    private final Weights right;
    private final RowSums partial = new RowSums();
    private final RowSums coarse = new RowSums();

    ScalarRows(Weights left, CompressedRows matrix, Weights right) {
      members = new MemberRows(matrix, left, 1);
      this.left = left.weight;
      this.right = right;
    }

    @Override
    public void append(int node, RowPanel panel) {
      partial.begin(0);
      for (members.begin(node); members.next(); ) {
        partial.reserve(members.panel.entries());
        addRows();
      }
      coarse.begin(Math.min(right.aggregates, (long) partial.size * right.slots));
      coarse.addProduct(partial, right);
      coarse.moveTo(panel);
    }

    private void addRows() {
      for (int i = 0; i < members.panel.rows; i++) {
        partial.addRow(members.panel, i, left[members.slot(i)]);
      }
    }
  }
}
