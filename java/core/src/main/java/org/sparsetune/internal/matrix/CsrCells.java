package org.sparsetune.internal.matrix;

/** The cells of a matrix whose columns ascend, so that its rows can be searched. */
public final class CsrCells extends RowCells implements SortedRows {
  public CsrCells(CsrView view) {
    super(view);
  }

  public CsrCells(Csr matrix) {
    super(matrix);
  }

  /** The search has no branch to mispredict. */
  @Override
  public long find(int row, int column) {
    long low = rowStart(row);
    long length = rowEnd(row) - low;
    for (long half; length > 1; length -= half) {
      half = length >>> 1;
      low += half & ~((column - column(low + half)) >> 31);
    }
    return length > 0 && column(low) == column ? low : -1;
  }
}
