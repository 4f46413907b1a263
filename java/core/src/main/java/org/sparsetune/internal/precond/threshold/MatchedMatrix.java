package org.sparsetune.internal.precond.threshold;

import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.FillOrder;
import org.sparsetune.internal.order.Graph;

/** A square matrix with finite entries, matched, scaled and ordered for {@link ThresholdLu}. */
final class MatchedMatrix {
  /** What a row of the matrix and its analysis take on the heap, beside its entries. */
  private static final int ROW_BYTES = 200;

  private static final int ENTRY_BYTES = 32;

  final GrowingRows a;
  final Matching matching;
  final int[] rowOrder;

  MatchedMatrix(Csr matrix) {
    a = GrowingRows.of(matrix);
    matching = Matching.of(new SparseRows(a.start, a.column, a.value));
    EliminationTree tree =
        FillOrder.minimumDegree(Graph.ofSum(a.start, a.column, matching.rowOf()));
    rowOrder = tree.permutation().oldIndices();
  }

  /** Returns about how much of the heap an analysis takes. */
  static long bytesFor(Csr matrix) {
    return ENTRY_BYTES * matrix.nonzeros() + (long) ROW_BYTES * matrix.rows();
  }
}
