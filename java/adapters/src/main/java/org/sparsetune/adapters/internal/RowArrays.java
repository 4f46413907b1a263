package org.sparsetune.adapters.internal;

import org.sparsetune.CsrMatrix;

/** A matrix as the three arrays of CSR. */
@SuppressWarnings("ArrayRecordComponent") // they are handed on, never compared
public record RowArrays(int[] start, int[] columns, double[] values) {
  public static RowArrays ofTranspose(CsrMatrix matrix) {
    try (CsrMatrix transposed = matrix.transpose()) {
      return of(transposed);
    }
  }

  public static RowArrays of(CsrMatrix matrix) {
    if (matrix.nonzeros() > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "arrays hold fewer than 2^31 entries, but the matrix has " + matrix.nonzeros());
    }
    int count = (int) matrix.nonzeros();
    RowArrays arrays = new RowArrays(new int[matrix.rows() + 1], new int[count], new double[count]);
    for (int row = 0; row < matrix.rows(); row++) {
      arrays.start[row + 1] =
          arrays.start[row] + matrix.copyRow(row, arrays.columns, arrays.values, arrays.start[row]);
    }
    return arrays;
  }
}
