package org.sparsetune.adapters;

import java.util.Arrays;
import no.uib.cipr.matrix.DenseMatrix;
import no.uib.cipr.matrix.Matrix;
import no.uib.cipr.matrix.MatrixEntry;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

/**
 * C += alpha op(A) op(B), where op transposes or not. Zeros are not added, so that a sparse C stays
 * sparse.
 */
record MtjProduct(double alpha, Plan a, boolean transposeA, Matrix b, boolean transposeB) {
  Matrix addTo(Matrix c) {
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

  /** Gustavson's method: row i of the product is the sum over k of A(i, k) times row k of B. */
  private void addByRows(Matrix c) {
    RowArrays left = RowArrays.of(transposeA ? a.matrix().transpose() : a.matrix());
    RowArrays right = RowArrays.of(transposeB ? storedEntries().transpose() : storedEntries());
    double[] sums = new double[c.numColumns()];
    boolean[] isReached = new boolean[sums.length];
    int[] reached = new int[sums.length];
    for (int row = 0; row < c.numRows(); row++) {
      int count = 0;
      for (int p = left.start()[row]; p < left.start()[row + 1]; p++) {
        int k = left.columns()[p];
        for (int q = right.start()[k]; q < right.start()[k + 1]; q++) {
          int column = right.columns()[q];
          sums[column] += left.values()[p] * right.values()[q];
          if (!isReached[column]) {
            isReached[column] = true;
            reached[count++] = column;
          }
        }
      }
      // In any other order, MTJ's sparse rows would shift their entries at each step.
      Arrays.sort(reached, 0, count);
      for (int r = 0; r < count; r++) {
        int column = reached[r];
        add(c, row, column, sums[column]);
        sums[column] = 0;
        isReached[column] = false;
      }
    }
  }

  private CsrMatrix storedEntries() {
    CsrMatrix.Builder builder = CsrMatrix.builder(b.numRows(), b.numColumns());
    for (MatrixEntry entry : b) {
      builder.add(entry.row(), entry.column(), entry.get());
    }
    return builder.build();
  }

  private void add(Matrix c, int row, int column, double sum) {
    if (sum != 0) {
      c.add(row, column, alpha * sum);
    }
  }
}
