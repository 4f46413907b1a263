package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;

/**
 * Brings the rows that a product is about to add up into the cache. In a mesher's numbering they
 * lie all over memory. Java has no prefetch, but a loop that only reads them waits for many at
 * once.
 */
final class Prefetcher {
  private static final InnerLoop<Prefetcher> READ = new InnerLoop<>(Prefetcher::read);

  /** A matrix with fewer entries stays in the cache. Measured on Zen 4. */
  private static final long LEAST_ENTRIES = 1 << 20;

  private static final int BATCH = 128;
  private static final int SAMPLES = 64;
  private static final int NEAR_COLUMNS = 64;

  private final CsrCells b;
  private final boolean isWorthwhile;
  private boolean withValues;

  // The positions whose rows were last fetched ahead.
  private long fetchedFrom;
  private long fetchedTo;

  /** Keeps the compiler from dropping the reads. */
  long checksum;

  /** Fetches rows of B, if it is large and the columns of the matrix that names them jump about. */
  Prefetcher(Csr b, Csr naming) {
    this.b = new CsrCells(b);
    isWorthwhile = b.nonzeros() >= LEAST_ENTRIES && isScattered(naming);
  }

  /** Returns whether many rows of a sample begin or end far from where the row before does. */
  static boolean isScattered(Csr matrix) {
    CsrCells a = new CsrCells(matrix);
    int jumps = 0;
    for (long sample = 1; sample <= SAMPLES; sample++) {
      int row = (int) (sample * (matrix.rows() - 1) / (SAMPLES + 1));
      if (row > 0 && a.rowLength(row - 1) > 0 && a.rowLength(row) > 0) {
        int first = a.column(a.rowStart(row)) - a.column(a.rowStart(row - 1));
        int last = a.column(a.rowEnd(row) - 1) - a.column(a.rowEnd(row - 1) - 1);
        jumps += Math.max(Math.abs(first), Math.abs(last)) > NEAR_COLUMNS ? 1 : 0;
      }
    }
    return jumps > SAMPLES / 4;
  }

  /** Fetches the rows named at some of A's positions, and in the same batch some that follow. */
  void fetchAhead(CsrCells a, long start, long end, long limit, boolean values) {
    if (isWorthwhile && (start < fetchedFrom || end > fetchedTo)) {
      long from = start < fetchedFrom ? start : Math.max(start, fetchedTo);
      fetchedFrom = start;
      fetchedTo = Math.min(limit, end + BATCH);
      fetch(a, from, fetchedTo, values);
    }
  }

  /** Fetches the rows named at some of A's positions. */
  void fetch(CsrCells a, long start, long end, boolean values) {
    if (isWorthwhile) {
      withValues = values && b.hasValues;
      READ.run(this, a, start, end);
    }
  }

  private void read(CsrCells a, long from, long to) {
    long sum = 0;
    for (long k = from; k < to; k = Cells.next(k)) {
      sum += b.rowStart(a.column(k));
    }
    for (long k = from; k < to; k = Cells.next(k)) {
      int row = a.column(k);
      long first = b.rowStart(row);
      long last = b.rowEnd(row) - 1;
      if (first <= last) {
        sum += b.column(first) + b.column(last);
        if (withValues) {
          sum += b.values.getLong(first) + b.values.getLong((first + last) >>> 1);
          sum += b.values.getLong(last);
        }
      }
    }
    checksum = sum;
  }
}
