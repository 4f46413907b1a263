package org.sparsetune.adapters.internal;

import no.uib.cipr.matrix.DenseMatrix;
import no.uib.cipr.matrix.Matrix;
import no.uib.cipr.matrix.MatrixEntry;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

/**
 * C += alpha op(A) op(B), where op transposes or not. Zeros are not added, so that a sparse C stays
 * sparse.
 */
public record MtjProduct(double alpha, Plan a, boolean transposeA, Matrix b, boolean transposeB) {
  public Matrix addTo(Matrix c) {
    if (alpha == 0) {
      return c;
    }
    if (b instanceof DenseMatrix) {
      addByColumns(c);
    } else {
      addByRows(c);
    }
    return c;
  }

  /** Runs the plan once for each column. */
  private void addByColumns(Matrix c) {
    double[] x = new double[transposeA ? a.rows() : a.cols()];
    for (int column = 0; column < c.numColumns(); column++) {
      for (int k = 0; k < x.length; k++) {
        x[k] = transposeB ? b.get(column, k) : b.get(k, column);
      }
      double[] y = Products.of(a, transposeA, x);
      for (int row = 0; row < y.length; row++) {
        add(c, row, column, y[row]);
      }
    }
  }

  private void addByRows(Matrix c) {
    try (CsrMatrix left = transposedIf(transposeA, a.matrix());
        CsrMatrix right = transposedIf(transposeB, storedEntries());
        CsrMatrix product = left.times(right)) {
      int[] columns = new int[product.cols()];
      double[] sums = new double[product.cols()];
      for (int row = 0; row < product.rows(); row++) {
        for (int k = 0, length = product.copyRow(row, columns, sums, 0); k < length; k++) {
          add(c, row, columns[k], sums[k]);
        }
      }
    }
  }

  /** Takes over the matrix. */
  private static CsrMatrix transposedIf(boolean wanted, CsrMatrix matrix) {
    try (matrix) {
      return wanted ? matrix.transpose() : matrix.inRowOrder();
    }
  }

  private CsrMatrix storedEntries() {
    CsrMatrix.Builder builder = CsrMatrix.builder(b.numRows(), b.numColumns());
    for (MatrixEntry entry : b) {
      builder.add(entry.row(), entry.column(), entry.get());
    }
    return builder.finish(1);
  }

  private void add(Matrix c, int row, int column, double sum) {
    if (sum != 0) {
      c.add(row, column, alpha * sum);
    }
  }
}
