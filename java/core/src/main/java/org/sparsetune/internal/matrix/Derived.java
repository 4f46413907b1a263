package org.sparsetune.internal.matrix;

import org.sparsetune.internal.memory.ValuePages;

/** Matrices made from another. */
public final class Derived {
  private static final int CHUNK = 1 << 14;

  private Derived() {}

  public static CsrStorage transpose(CsrStorage matrix) {
    Triplets triplets = new Triplets(matrix.cols(), matrix.rows());
    for (int row = 0; row < matrix.rows(); row++) {
      for (long k = matrix.rowStart(row), end = matrix.rowStart(row + 1); k < end; k++) {
        triplets.add(matrix.column(k), row, matrix.value(k));
      }
    }
    return triplets.buildInRowOrder(1);
  }

  /** Returns the matrix with each value rounded to the nearest float. */
  public static CsrStorage roundedToFloats(CsrStorage matrix) {
    ValuePages rounded = new ValuePages();
    rounded.expect(matrix.nonzeros());
    double[] chunk = new double[(int) Math.min(CHUNK, matrix.nonzeros())];
    for (long start = 0; start < matrix.nonzeros(); start += CHUNK) {
      int count = (int) Math.min(CHUNK, matrix.nonzeros() - start);
      matrix.readValues(start, chunk, 0, count);
      for (int k = 0; k < count; k++) {
        if (Float.isInfinite((float) chunk[k]) && Double.isFinite(chunk[k])) {
          throw new IllegalArgumentException(
              "the matrix holds " + chunk[k] + ", which is too large for a float");
        }
        chunk[k] = (float) chunk[k];
      }
      rounded.write(start, chunk, count);
    }
    return matrix.withValues(rounded);
  }
}
