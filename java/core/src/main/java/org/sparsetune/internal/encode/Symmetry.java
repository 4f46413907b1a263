package org.sparsetune.internal.encode;

import org.sparsetune.internal.matrix.CsrStorage;

/** Checks whether the square part of a matrix that one task owns equals its transpose. */
final class Symmetry {
  private Symmetry() {}

  /** Returns whether rows and columns [from, to) are symmetric, bit for bit. */
  static boolean holds(CsrStorage matrix, int from, int to) {
    if (to > matrix.cols()) {
      return false;
    }
    // Rows are read in order, so each row's upper entries must be met by their twins in order too.
    long base = matrix.rowStart(from);
    int[] nextUpper = new int[to - from];
    long unmatched = 0;
    Entries row = new Entries();
    for (int r = from; r < to; r++) {
      row.clear();
      row.read(matrix, matrix.rowStart(r), matrix.rowLength(r));
      int k = 0;
      for (; k < row.size && row.column[k] <= r; k++) {
        int column = row.column[k];
        if (column >= from && column < r) {
          long twin = base + nextUpper[column - from]++;
          if (twin >= matrix.rowStart(column + 1)
              || matrix.column(twin) != r
              || matrix.value(twin) != row.value[k]) {
            return false;
          }
          unmatched--;
        }
      }
      nextUpper[r - from] = Math.toIntExact(matrix.rowStart(r) + k - base);
      for (; k < row.size && row.column[k] < to; k++) {
        unmatched++;
      }
    }
    return unmatched == 0;
  }
}
