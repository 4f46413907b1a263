package org.sparsetune.internal.multigrid;

import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.algebra.RowRanges;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Cells;

/**
 * The coarse matrix Pᵀ A P, with unsorted rows. For each aggregate, its rows of Pᵀ A are made and
 * at once multiplied by P, so that product is never stored. Unlike the general product, it knows
 * that all rows of P have one length.
 */
final class Galerkin {
  private Galerkin() {}

  static Csr product(Csr matrix, Prolongator p, int threads) {
    Weights weights = p.weights();
    long perMember = matrix.nonzeros() * p.side() / matrix.rows() + 1;
    return RowCollector.collect(
        new RowRanges(weights.aggregates, node -> weights.start[node] * perMember, threads),
        p.cols(),
        p.modes(),
        () -> p.isScalar() ? new ScalarRows(matrix, p) : new BlockRows(matrix, p));
  }

  /** The rows for one unknown a node. */
  private static final class ScalarRows implements RowCollector.Maker {
    private final CsrCells a;
    private final int rows;
    private final Weights weights;
    private final float[] values;
    private final DenseRow partial = new DenseRow();
    private final DenseRow coarse = new DenseRow();

    ScalarRows(Csr matrix, Prolongator p) {
      a = new CsrCells(matrix);
      rows = matrix.rows();
      weights = p.weights();
      values = p.values();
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
        addRow(weights.node(slot), values[slot]);
      }
      coarse.begin(weights.aggregates, (long) partial.size * weights.slots);
      multiply();
      coarse.moveTo(panel);
    }

    private void addRow(int row, double factor) {
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
        partial.add(a.column(k), factor * a.value(k));
      }
    }

    private void multiply() {
      int[] aggregate = weights.aggregate;
      for (int i = 0, count = partial.size; i < count; i++) {
        int row = partial.list[i];
        double sum = partial.take(row);
        if (weights.slots == 1) {
          coarse.add(aggregate[row], sum * values[row]);
        } else {
          for (int k = 0; k < Weights.SMOOTHED_SLOTS; k++) {
            int slot = row * Weights.SMOOTHED_SLOTS + k;
            coarse.add(aggregate[slot], sum * values[slot]);
          }
        }
      }
    }
  }
}
