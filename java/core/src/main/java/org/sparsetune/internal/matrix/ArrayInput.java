package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/** Copies a caller's CSR arrays, in parallel, and checks the copy. */
public final class ArrayInput {
  private static final int PIECE = 1 << 12;

  private final int cols;
  private final int[] colIdx;
  private final MemorySegment rowPtr;
  private final MemorySegment copy;
  private volatile boolean ascending = true;

  private ArrayInput(int cols, int[] colIdx, MemorySegment rowPtr, MemorySegment copy) {
    this.cols = cols;
    this.colIdx = colIdx;
    this.rowPtr = rowPtr;
    this.copy = copy;
  }

  /** Returns the matrix, with its rows sorted and its duplicates summed. */
  public static Csr copy(
      int rows, int cols, int[] rowPtr, int[] colIdx, double[] values, int threads) {
    Pattern.checkShape(rows, cols);
    Pointers pointers =
        new Pointers(
            true, rows, 0, rowPtr.length, row -> rowPtr[row], colIdx.length, values.length);
    try (OffHeap starts = Pattern.allocateRowPtr(rows, cols);
        EntryList entries = new EntryList()) {
      MemorySegment copied = starts.segment();
      long[] ends = new long[Math.min(PIECE, rows)];
      int count = 0;
      for (int first = 0, n; first < rows; first += n) {
        n = Math.min(PIECE, rows - first);
        count = checkEnds(pointers, rowPtr, first, n, count, ends);
        MemorySegment.copy(ends, 0, copied, JAVA_LONG, (first + 1L) * Long.BYTES, n);
      }
      entries.setCapacity(count);
      if (!Ones.areAll(values, 0, count)) {
        Bulk.fill(entries.storedValues(), MemorySegment.ofArray(values), threads);
      }
      entries.size = count;

      ArrayInput input = new ArrayInput(cols, colIdx, copied, entries.colIdx.segment());
      new Partition(rows, input::rowStart, threads)
          .run((from, to, _) -> input.copyColumns(from, to));
      try (Csr matrix =
          input.ascending
              ? entries.toMatrix(rows, cols, starts, EntryOrder.rowByRow(count))
              : RowSorter.toMatrix(rows, cols, starts, entries, threads)) {
        return matrix.withOrder(matrix.order().from(count, null, values.length > count));
      }
    }
  }

  /** Copies the ends of some rows that begin at {@code start}, and returns the last. */
  private static int checkEnds(
      Pointers pointers, int[] rowPtr, int first, int rows, int start, long[] ends) {
    for (int i = 0; i < rows; i++) {
      start = pointers.check(first + i, start, rowPtr[first + i + 1]);
      ends[i] = start;
    }
    return start;
  }

  private int rowStart(int row) {
    return (int) rowPtr.getAtIndex(JAVA_LONG, row);
  }

  /**
   * Works on a private piece at a time, which the caller's threads cannot change. The rows ascend
   * if the column falls only where one of them starts, so the long loop need not know of rows.
   */
  private void copyColumns(int from, int to) {
    int end = rowStart(to);
    int[] piece = new int[Math.min(PIECE, end - rowStart(from)) + 1];
    piece[0] = -1;
    int row = from;
    for (int start = rowStart(from), n; start < end; start += n) {
      n = Math.min(PIECE, end - start);
      System.arraycopy(colIdx, start, piece, 1, n);
      int falls = countFalls(piece, n);
      if (falls < 0) {
        throw firstOutside(piece, start, from, to);
      }
      for (int counted = -1, k; (k = rowStart(row) - start) < n; row++) {
        falls -= k == counted ? 0 : (piece[k + 1] - piece[k] - 1) >>> 31;
        counted = k;
      }
      if (falls > 0) {
        ascending = false;
      }
      MemorySegment.copy(piece, 1, copy, JAVA_INT, (long) start * Integer.BYTES, n);
      piece[0] = piece[n];
    }
  }

  /** Counts the columns that are not above the one before, or returns -1 if one is outside. */
  private int countFalls(int[] piece, int n) {
    int falls = 0;
    int outside = 0;
    for (int k = 0; k < n; k++) {
      falls += (piece[k + 1] - piece[k] - 1) >>> 31;
      outside |= piece[k + 1] | (cols - 1 - piece[k + 1]);
    }
    return outside < 0 ? -1 : falls;
  }

  private IllegalArgumentException firstOutside(int[] piece, int start, int from, int to) {
    int k = 0;
    while (piece[k + 1] >= 0 && piece[k + 1] < cols) {
      k++;
    }
    int row = Partition.firstReaching(start + k + 1L, from, to, this::rowStart) - 1;
    return RowAppender.outside(piece[k + 1], start + k, row, cols);
  }
}
