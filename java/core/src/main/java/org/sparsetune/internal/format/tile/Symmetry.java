package org.sparsetune.internal.format.tile;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/** Checks whether the square part of a matrix that one task owns equals its transpose. */
final class Symmetry {
  private Symmetry() {}

  /** Returns whether rows and columns [from, to) are symmetric, bit for bit, and ties the twins. */
  static boolean holds(Csr matrix, int from, int to, Ties ties) {
    return to <= matrix.cols()
        && match(matrix.view(), from, to, null)
        && (!ties.areNoted() || match(matrix.view(), from, to, ties));
  }

  /**
   * Rows are read in order, so each row's upper entries must be met by their twins in order too.
   */
  private static boolean match(CsrView matrix, int from, int to, @Nullable Ties ties) {
    long base = matrix.rowStart(from);
    int[] nextUpper = new int[to - from];
    long unmatched = 0;
    for (int row = from; row < to; row++) {
      long k = matrix.rowStart(row);
      long end = matrix.rowStart(row + 1);
      for (int column; k < end && (column = matrix.column(k)) <= row; k++) {
        if (column >= from && column < row) {
          long twin = base + nextUpper[column - from]++;
          if (ties != null) {
            ties.add(k, twin);
          } else if (twin >= matrix.rowStart(column + 1)
              || matrix.column(twin) != row
              || matrix.value(twin) != matrix.value(k)) {
            return false;
          }
          unmatched--;
        }
      }
      nextUpper[row - from] = Math.toIntExact(k - base);
      while (end > k && matrix.column(end - 1) >= to) {
        end--;
      }
      unmatched += end - k;
    }
    return unmatched == 0;
  }
}
