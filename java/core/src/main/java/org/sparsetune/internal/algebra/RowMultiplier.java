package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * One thread's way to the rows of a product, by Gustavson's method: row i of A B is the sum of
 * a[i][k] times row k of B. With three factors, a row of the first two's product is made when it is
 * needed, so that product is never stored, counted or sorted.
 */
final class RowMultiplier {
  /** The rows of so many of A's entries are fetched together, since each may be a miss. */
  private static final int BATCH = 256;

  /** A matrix with fewer entries stays in the cache. */
  private static final long MIN_FETCHED_ENTRIES = 1 << 20;

  /** The rows that are done. */
  final RowPanel done = new RowPanel();

  /** Keeps the compiler from dropping the reads that fetch ahead. */
  long fetched;

  private final Factors factors;
  private final CsrCells second;
  private final CsrCells right;
  private final Accumulator partial;
  private final Accumulator result;
  private final RowPanel left = new RowPanel();
  private int fetchedTo;

  /** Takes how many entries the job reads, and how many threads share it. */
  RowMultiplier(Factors factors, long entries, int threads) {
    this.factors = factors;
    second = new CsrCells(factors.second());
    right = new CsrCells(factors.right());
    partial = new Accumulator(factors.second().cols(), entries, threads);
    result =
        factors.middle() == null
            ? partial
            : new Accumulator(factors.right().cols(), entries, threads);
  }

  /** Computes a row, and returns the accumulator that holds it. */
  Accumulator compute(int row) {
    if (row < left.first || row >= left.first + left.rows) {
      left.read(factors.left(), row, factors.left().rows());
      fetchedTo = 0;
    }
    int from = left.start[row - left.first];
    int to = left.start[row - left.first + 1];
    if (to > fetchedTo && factors.second().nonzeros() >= MIN_FETCHED_ENTRIES) {
      fetchedTo = Math.min(left.entries(), to + BATCH);
      fetch(from, fetchedTo);
    }
    combine(left.columns, left.values, from, to, second, partial);
    if (factors.middle() != null) {
      combine(partial.columns, partial.sums, 0, partial.size, right, result);
    }
    return result;
  }

  private void fetch(int from, int to) {
    long sum = 0;
    for (int k = from; k < to; k++) {
      sum += second.touch(second.rowStart(left.columns[k]), second.rowEnd(left.columns[k]));
    }
    fetched = sum;
  }

  private static void combine(
      int[] rows, double[] factors, int from, int to, CsrCells b, Accumulator sum) {
    long terms = 0;
    for (int k = from; k < to; k++) {
      terms += b.rowLength(rows[k]);
    }
    sum.begin(terms);
    for (int k = from; k < to; k++) {
      sum.add(factors[k], b, rows[k]);
    }
  }

  /** Computes rows into {@link #done} until it is full, and returns the row after the last. */
  int fill(int from, int to) {
    done.clear(from);
    for (int row = from; row < to && !done.isFull(); row++) {
      compute(row).appendTo(done);
    }
    return from + done.rows;
  }
}
