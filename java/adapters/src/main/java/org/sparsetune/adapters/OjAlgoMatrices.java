package org.sparsetune.adapters;

import org.ojalgo.matrix.store.SparseStore;
import org.ojalgo.structure.Access2D;
import org.ojalgo.structure.ElementView2D;
import org.sparsetune.CsrMatrix;

/** Copies matrices from and to ojAlgo, which does not store zeros. */
public final class OjAlgoMatrices {
  private OjAlgoMatrices() {}

  public static CsrMatrix from(Access2D<?> matrix) {
    CsrMatrix.Builder builder = CsrMatrix.builder(matrix.getRowDim(), matrix.getColDim());
    for (ElementView2D<?, ?> entry = matrix.nonzeros(); entry.hasNext(); ) {
      entry = entry.next();
      if (entry.doubleValue() != 0) {
        builder.add((int) entry.row(), (int) entry.column(), entry.doubleValue());
      }
    }
    return builder.build().inRowOrder();
  }

  public static SparseStore<Double> toOjAlgo(CsrMatrix matrix) {
    // The store is sorted by columns, and any other order would shift its entries at each step.
    RowArrays byColumns = RowArrays.of(matrix.transpose());
    SparseStore<Double> copy = SparseStore.R064.make(matrix.rows(), matrix.cols());
    for (int column = 0; column < matrix.cols(); column++) {
      for (int k = byColumns.start()[column]; k < byColumns.start()[column + 1]; k++) {
        copy.set(byColumns.columns()[k], column, byColumns.values()[k]);
      }
    }
    return copy;
  }
}
