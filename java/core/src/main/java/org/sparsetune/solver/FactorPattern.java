package org.sparsetune.solver;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/**
 * Where incomplete factors have entries: those of the matrix, and the whole diagonal. It never
 * changes, so the factors of new values share it.
 */
final class FactorPattern {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  final int rows;
  final int[] rowPtr;
  final int[] colIdx;

  /** The position of each row's diagonal entry. */
  final int[] diagonal;

  private final int longestRow;

  FactorPattern(CsrMatrix matrix) {
    rows = matrix.rows();
    if (matrix.nonzeros() + rows > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "incomplete factors hold fewer than 2^31 entries, but the matrix has %d and %d rows"
              .formatted(matrix.nonzeros(), rows));
    }
    rowPtr = new int[rows + 1];
    colIdx = new int[(int) matrix.nonzeros() + rows];
    diagonal = new int[rows];
    longestRow = 1 + IntStream.range(0, rows).map(matrix::rowLength).max().orElse(0);
    int[] columns = new int[longestRow];
    double[] values = new double[longestRow];
    for (int row = 0; row < rows; row++) {
      int length = copyWithDiagonal(matrix, row, columns, values);
      System.arraycopy(columns, 0, colIdx, rowPtr[row], length);
      diagonal[row] = rowPtr[row] + Arrays.binarySearch(columns, 0, length, row);
      rowPtr[row + 1] = rowPtr[row] + length;
    }
  }

  /** Returns a matrix's values in this pattern's order, or null if its pattern is another. */
  double @Nullable [] valuesOf(CsrMatrix matrix) {
    if (matrix.rows() != rows) {
      return null;
    }
    double[] all = new double[rowPtr[rows]];
    int[] columns = new int[longestRow + 1];
    double[] values = new double[longestRow + 1];
    for (int row = 0; row < rows; row++) {
      if (matrix.rowLength(row) > longestRow) {
        return null;
      }
      int length = copyWithDiagonal(matrix, row, columns, values);
      if (!Arrays.equals(columns, 0, length, colIdx, rowPtr[row], rowPtr[row + 1])) {
        return null;
      }
      System.arraycopy(values, 0, all, rowPtr[row], length);
    }
    return all;
  }

  /** Copies a row, with a zero on the diagonal if none is stored, and returns its length. */
  private static int copyWithDiagonal(CsrMatrix matrix, int row, int[] columns, double[] values) {
    int length = matrix.copyRow(row, columns, values, 0);
    int found = Arrays.binarySearch(columns, 0, length, row);
    if (found >= 0) {
      return length;
    }
    int at = -found - 1;
    System.arraycopy(columns, at, columns, at + 1, length - at);
    System.arraycopy(values, at, values, at + 1, length - at);
    columns[at] = row;
    values[at] = 0;
    return length + 1;
  }
}
