package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.Cells;

/**
 * One thread's way to the rows of a product, by Gustavson's method: row i of A B is the sum of
 * a[i][k] times row k of B. With three factors, a row of the first two's product is made when it is
 * needed, so that product is never stored, counted or sorted.
 */
final class RowMultiplier implements RowRanges.Scratch {
  private final CsrCells left;
  private final boolean hasMiddle;
  private final Accumulator partial;
  private final Accumulator result;
  private final EntryBuffer partialRow = new EntryBuffer();
  private final Prefetcher secondRows;
  private final Prefetcher rightRows;
  private final long leftEntries;

  // The row that multiplies the right factor: the positions from start up to end of some cells.
  private CsrCells row;
  private long start;
  private long end;

  /** Takes this thread's share of the entries that the job reads. */
  RowMultiplier(Factors factors, long entries) {
    left = new CsrCells(factors.left());
    leftEntries = factors.left().nonzeros();
    hasMiddle = factors.middle() != null;
    partial = new Accumulator(factors.second(), factors.second().cols(), entries);
    result = new Accumulator(factors.right(), factors.right().cols(), entries);
    Csr naming = hasMiddle ? factors.second() : factors.left();
    secondRows = new Prefetcher(factors.second(), naming);
    rightRows = new Prefetcher(factors.right(), naming);
    row = left;
  }

  private void select(int index, boolean withValues) {
    start = left.rowStart(index);
    end = left.rowEnd(index);
    secondRows.fetchAhead(left, start, end, leftEntries, withValues);
    if (hasMiddle) {
      partial.listProduct(left, start, end);
      start = 0;
      end = partial.size();
      row = partialRow.reserve(end);
      partial.moveUnsorted(row);
      rightRows.fetch(row, start, end, true);
    }
  }

  /** Returns whether a row has the columns of the one before, as a node's unknowns do. */
  boolean repeatsPattern(int index) {
    int length = left.rowLength(index);
    if (length != left.rowLength(index - 1)) {
      return false;
    }
    long k = left.rowStart(index);
    long stop = k + length;
    while (k < stop && left.column(k) == left.column(k - length)) {
      k = Cells.next(k);
    }
    return k == stop;
  }

  int length(int index) {
    select(index, hasMiddle);
    return result.countProduct(row, start, end);
  }

  /** Computes a row, and returns its length. {@link #write} must follow. */
  int compute(int index) {
    select(index, true);
    result.listProduct(row, start, end);
    return result.size();
  }

  void write(CsrCells target, long position) {
    result.moveSorted(target, position);
  }

  /** Writes the values of a row whose columns are in place. */
  void writeValues(int index, CsrCells target, long position, int length) {
    select(index, true);
    result.begin(length);
    result.addProduct(row, start, end);
    result.moveSums(target, position, position + length);
  }

  /** Writes a row that has the columns of the one just before its position. */
  void writeRepeated(int index, CsrCells target, long position, int length) {
    long bytes = (long) length * Integer.BYTES;
    long offset = position * Integer.BYTES;
    Bulk.copy(target.colIdx.segment, offset - bytes, target.colIdx.segment, offset, bytes);
    writeValues(index, target, position, length);
  }

  @Override
  public void close() {
    partial.close();
    result.close();
    partialRow.close();
  }
}
