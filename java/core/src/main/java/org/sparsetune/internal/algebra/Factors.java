package org.sparsetune.internal.algebra;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowCells;

/**
 * The matrices of a product {@code left × middle × right}.
 *
 * @param middle null in a product of two
 */
record Factors(CompressedRows left, @Nullable CompressedRows middle, CompressedRows right) {
  /** Returns the matrix whose rows the left one's columns name. */
  CompressedRows second() {
    return middle == null ? right : middle;
  }

  /**
   * Estimates how many terms come before each run of {@code step} entries of the left factor, from
   * one entry of each run, and then how many there are in all.
   */
  long[] sampleTerms(long step) {
    long[] before = new long[(int) Math.ceilDiv(left.nonzeros(), step) + 1];
    RowCells rows = new RowCells(left);
    RowCells second = new RowCells(second());
    long onward = middle == null ? 1 : 1 + right.nonzeros() / (right.rows() + 1L) / 2;
    for (int run = 0; run + 1 < before.length; run++) {
      long length = Math.min(step, left.nonzeros() - run * step);
      // The offset varies, so that rows of one length are not always met at the same place.
      int inner = rows.column(run * step + run % length);
      double terms = (1.0 + second.rowLength(inner)) * length * onward;
      before[run + 1] = before[run] + (long) Math.min(terms, Long.MAX_VALUE / 2.0 / before.length);
    }
    return before;
  }

  /** Returns a bound on some rows' entries: each is as long as any row that it reaches. */
  long leastEntries(int from, int to) {
    RowCells rows = new RowCells(left);
    RowCells second = new RowCells(second());
    RowCells third = new RowCells(right);
    long least = 0;
    for (int row = from; row < to; row++) {
      int longest = 0;
      for (long k = rows.rowStart(row), end = rows.rowStart(row + 1); k < end; k++) {
        int inner = rows.column(k);
        int length = second.rowLength(inner);
        if (middle != null && length > 0) {
          length = third.rowLength(second.column(second.rowStart(inner)));
        }
        longest = Math.max(longest, length);
      }
      least += longest;
    }
    return least;
  }
}
