package org.sparsetune.internal.lu;

import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.FillOrder;
import org.sparsetune.internal.order.Graph;

/** A square matrix with finite entries, matched, scaled and ordered for {@link ThresholdLu}. */
public final class Analysis {
  /** What a row of the matrix and its analysis take on the heap, beside its entries. */
  private static final int ROW_BYTES = 200;

  private static final int ENTRY_BYTES = 32;

  final GrowingRows a;
  final Matching matching;
  final int[] rowOrder;
  private final double entries;
  private final double multiplications;

  public Analysis(Csr matrix) {
    a = GrowingRows.of(matrix);
    matching = Matching.of(new SparseRows(a.start, a.column, a.value));
    EliminationTree tree =
        FillOrder.minimumDegree(Graph.ofSum(a.start, a.column, matching.rowOf()));
    rowOrder = tree.permutation().oldIndices();
    entries = 2.0 * (tree.entries() - a.rows);
    multiplications = tree.flops() - 2.0 * tree.entries() + a.rows;
  }

  /** Returns about how much of the heap an analysis takes. */
  public static long bytesFor(Csr matrix) {
    return ENTRY_BYTES * matrix.nonzeros() + (long) ROW_BYTES * matrix.rows();
  }

  /** Returns the entries of both complete factors off the diagonal, if no pivot has to move. */
  public double entries() {
    return entries;
  }

  public double multiplications() {
    return multiplications;
  }
}
