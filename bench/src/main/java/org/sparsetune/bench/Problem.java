package org.sparsetune.bench;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;

/** A matrix with its plain CSR arrays, and the x and y that all contenders share. */
final class Problem {
  final CsrMatrix matrix;
  final int rows;
  final int cols;
  final int[] rowPtr;
  final int[] colIdx;
  final double[] values;
  final double[] x;
  final double[] y;

  Problem(CsrMatrix matrix) {
    this.matrix = matrix;
    rows = matrix.rows();
    cols = matrix.cols();
    rowPtr = new int[rows + 1];
    colIdx = new int[Math.toIntExact(matrix.nonzeros())];
    values = new double[colIdx.length];
    for (int row = 0; row < rows; row++) {
      rowPtr[row + 1] = rowPtr[row] + matrix.copyRow(row, colIdx, values, rowPtr[row]);
    }
    x = standardX(cols);
    y = new double[rows];
  }

  /** Returns the x for which manifests give the sum and norm of A x. */
  static double[] standardX(int length) {
    double[] x = new double[length];
    Arrays.setAll(x, j -> 1 + j % 7 / 8.0);
    return x;
  }

  Problem upperTriangle() {
    CsrMatrix.RowBuilder upper = CsrMatrix.rowBuilder(rows, cols);
    for (int row = 0; row < rows; row++) {
      int found = Arrays.binarySearch(colIdx, rowPtr[row], rowPtr[row + 1], row);
      int from = found < 0 ? -found - 1 : found;
      int to = rowPtr[row + 1];
      upper.addRow(
          Arrays.copyOfRange(colIdx, from, to), Arrays.copyOfRange(values, from, to), to - from);
    }
    return new Problem(upper.build());
  }

  /** Throws unless a product is right to within rounding. */
  void verify(String contender, double[] product, double epsilon) {
    for (int row = 0; row < rows; row++) {
      double sum = 0;
      double size = 0;
      for (int k = rowPtr[row]; k < rowPtr[row + 1]; k++) {
        sum += values[k] * x[colIdx[k]];
        size += Math.abs(values[k] * x[colIdx[k]]);
      }
      double tolerance =
          (rowPtr[row + 1] - rowPtr[row] + 2) * epsilon * size
              + (epsilon > 1e-10 ? Float.MIN_NORMAL : 0);
      if (!(Math.abs(product[row] - sum) <= tolerance)) {
        throw new IllegalStateException(
            "%s gives %s in row %d, not %s".formatted(contender, product[row], row, sum));
      }
    }
  }
}
