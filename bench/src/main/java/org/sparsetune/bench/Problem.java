package org.sparsetune.bench;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;

/** A matrix with its plain CSR arrays, and the x and y that all contenders share. */
final class Problem {
  private static final int LARGEST_BLOCK = 6;
  private static final int SAMPLED_BLOCK_ROWS = 200;
  private static final double LEAST_BLOCK_FILL = 0.75;

  final CsrMatrix matrix;
  final int rows;
  final int cols;
  final int[] rowPtr;
  final int[] colIdx;
  final double[] values;
  final double[] x;
  final double[] y;

  private @Nullable Problem imaginary;

  /** Takes a complex matrix, whose real part is then the problem's own matrix. */
  Problem(ComplexMatrix matrix) {
    this(matrix.real());
    imaginary = new Problem(matrix.imaginary());
  }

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

  /** Takes the arrays over. Each row must be sorted. */
  Problem(int rows, int cols, int[] rowPtr, int[] colIdx, double[] values) {
    matrix = CsrMatrix.of(rows, cols, rowPtr, colIdx, values);
    this.rows = rows;
    this.cols = cols;
    this.rowPtr = rowPtr;
    this.colIdx = colIdx;
    this.values = values;
    x = standardX(cols);
    y = new double[rows];
  }

  /** Returns the x for which manifests give the sum and norm of A x. */
  static double[] standardX(int length) {
    double[] x = new double[length];
    Arrays.setAll(x, j -> 1 + j % 7 / 8.0);
    return x;
  }

  /** Returns the upper triangle of a symmetric matrix. */
  Problem upperTriangle() {
    int[] pointers = new int[rows + 1];
    int[] columns = new int[(colIdx.length + rows) / 2];
    double[] upper = new double[columns.length];
    for (int row = 0; row < rows; row++) {
      int found = Arrays.binarySearch(colIdx, rowPtr[row], rowPtr[row + 1], row);
      int from = found < 0 ? -found - 1 : found;
      int length = rowPtr[row + 1] - from;
      System.arraycopy(colIdx, from, columns, pointers[row], length);
      System.arraycopy(values, from, upper, pointers[row], length);
      pointers[row + 1] = pointers[row] + length;
    }
    Problem triangle = new Problem(rows, cols, pointers, columns, upper);
    triangle.imaginary = imaginary == null ? null : imaginary.upperTriangle();
    return triangle;
  }

  /** Returns the matrix with its imaginary parts, which are made up if it has none. */
  ComplexProblem complex() {
    if (imaginary == null) {
      imaginary = ComplexProblem.around(this).imaginary();
    }
    return new ComplexProblem(this, imaginary);
  }

  /** Returns the side of aligned square blocks that the entries mostly fill, or else 1. */
  int blockSide() {
    for (int side = LARGEST_BLOCK; side > 1; side--) {
      if (rows % side == 0 && cols % side == 0 && blockFill(side) > LEAST_BLOCK_FILL) {
        return side;
      }
    }
    return 1;
  }

  private double blockFill(int side) {
    long entries = 0;
    long blocks = 0;
    for (int row = 0; row < rows; row += side * Math.max(1, rows / side / SAMPLED_BLOCK_ROWS)) {
      entries += rowPtr[row + side] - rowPtr[row];
      blocks +=
          Arrays.stream(colIdx, rowPtr[row], rowPtr[row + side])
              .map(j -> j / side)
              .distinct()
              .count();
    }
    return (double) entries / Math.max(1, blocks * side * side);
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
