package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Visitor;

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
    /** A visit multiplies this many entries of Pᵀ A. */
    private static final int BATCH = 32;

    private final RowCells matrix;
    private final Weights left;
    private final Weights right;
    private final RowSums partial = new RowSums();
    private final RowSums coarse = new RowSums();
    private final Visitor restriction = new Restriction();
    private final Visitor prolongation = new Prolongation();

    ScalarRows(Weights left, CompressedRows matrix, Weights right) {
      this.matrix = new RowCells(matrix);
      this.left = left;
      this.right = right;
    }

    @Override
    public void append(int node, RowPanel panel) {
      partial.begin(0);
      Visitor.each(left.members.start[node], left.members.start[node + 1], restriction);
      coarse.begin(Math.min(right.aggregates, (long) partial.size * right.slots));
      Visitor.each(0, Math.ceilDiv(partial.size, BATCH), prolongation);
      coarse.moveTo(panel);
    }

    /** Adds a member's row of A to the row of Pᵀ A. */
    private final class Restriction implements Visitor {
      @Override
      public void visit(int member) {
        int slot = left.members.slots[member];
        int row = left.node(slot);
        long start = matrix.rowStart(row);
        int length = (int) (matrix.rowEnd(row) - start);
        partial.reserve(length);
        partial.addEntries(matrix, start, length, left.weight[slot]);
      }
    }

    /** Takes some entries of Pᵀ A, and adds their product with P. */
    private final class Prolongation implements Visitor {
      @Override
      public void visit(int batch) {
        int[] aggregate = right.aggregate;
        float[] weight = right.weight;
        int slots = right.slots;
        RowSums from = partial;
        RowSums to = coarse;
        for (int i = batch * BATCH, end = Math.min(from.size, i + BATCH); i < end; i++) {
          int slot = from.index(i) * slots;
          double sum = from.take(i);
          to.add(aggregate[slot], sum * weight[slot]);
          if (slots == Weights.SMOOTHED_SLOTS) {
            to.add(aggregate[slot + 1], sum * weight[slot + 1]);
            to.add(aggregate[slot + 2], sum * weight[slot + 2]);
            to.add(aggregate[slot + 3], sum * weight[slot + 3]);
          }
        }
      }
    }
  }
}
