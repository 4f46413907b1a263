package org.sparsetune.internal.tune;

import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/** Refuses a matrix that rounding to floats would ruin. */
final class FloatRange {
  private FloatRange() {}

  /**
   * An entry may underflow beside a much larger one in its row, where it is lost in the sum anyway.
   * A whole row may not.
   */
  static void check(Csr matrix, String name, int threads) {
    CsrView view = matrix.view();
    new Passes(threads)
        .forEach(
            view.values() == null ? 0 : matrix.rows(),
            (from, to) -> {
              for (int row = from; row < to; row++) {
                checkRow(view, row, name);
              }
            });
  }

  private static void checkRow(CsrView matrix, int row, String name) {
    double largest = 0;
    for (long k = matrix.rowStart(row), end = matrix.rowStart(row + 1); k < end; k++) {
      double size = Math.abs(matrix.value(k));
      if (size > Float.MAX_VALUE && Float.isInfinite((float) size) && Double.isFinite(size)) {
        throw new IllegalArgumentException(
            name + " holds " + matrix.value(k) + ", which is too large for a float");
      }
      largest = size > largest ? size : largest;
    }
    if (largest > 0 && largest < Float.MIN_NORMAL && (float) largest != largest) {
      throw new IllegalArgumentException(
          "the largest entry in row %d of %s is %s, which is too small for a float; scale the matrix, or use a Plan"
              .formatted(row, name, largest));
    }
  }
}
