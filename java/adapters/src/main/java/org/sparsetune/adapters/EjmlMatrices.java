package org.sparsetune.adapters;

import org.ejml.data.DMatrixSparseCSC;
import org.sparsetune.CsrMatrix;
import org.sparsetune.adapters.internal.RowArrays;

/** Copies matrices from and to EJML. */
public final class EjmlMatrices {
  private EjmlMatrices() {}

  /** New values for the result come in the order of {@code nz_values}. */
  public static CsrMatrix from(DMatrixSparseCSC matrix) {
    return CsrMatrix.input(matrix.numRows, matrix.numCols)
        .csc(matrix.col_idx, matrix.nz_rows, matrix.nz_values);
  }

  public static DMatrixSparseCSC toEjml(CsrMatrix matrix) {
    RowArrays byColumns = RowArrays.ofTranspose(matrix);
    DMatrixSparseCSC copy = new DMatrixSparseCSC(matrix.rows(), matrix.cols(), 0);
    copy.col_idx = byColumns.start();
    copy.nz_rows = byColumns.columns();
    copy.nz_values = byColumns.values();
    copy.nz_length = byColumns.values().length;
    copy.indicesSorted = true;
    return copy;
  }
}
