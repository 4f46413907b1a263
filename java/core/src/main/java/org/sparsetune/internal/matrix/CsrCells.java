package org.sparsetune.internal.matrix;

/** The cells of a matrix whose columns ascend, so that its rows can be searched. */
public final class CsrCells extends RowCells implements SortedRows {
  public CsrCells(CsrView view) {
    super(view);
  }

  public CsrCells(Csr matrix) {
    super(matrix);
  }
}
