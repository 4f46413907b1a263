package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.OffHeap;

/** Collects a matrix row by row, in the memory that the matrix then keeps. */
public final class RowAppender {
  private static final int PIECE = 1 << 12;

  private final int rows;
  private final int cols;
  private final OffHeap rowPtr;
  private final EntryList entries = new EntryList();

  // A private copy is checked and stored, so that a caller's thread cannot change it in between.
  private int[] piece = {};
  private int row;
  private boolean ascending = true;
  private @Nullable Csr finished;

  public RowAppender(int rows, int cols) {
    this.rows = rows;
    this.cols = cols;
    rowPtr = Pattern.allocateRowPtr(rows, cols);
  }

  static IllegalArgumentException outside(int column, long position, int row, int cols) {
    return new IllegalArgumentException(
        "column %d at position %d, in row %d, is outside a matrix of %d columns"
            .formatted(column, position, row, cols));
  }

  /** Appends the first {@code count} entries as the next row, or throws and appends nothing. */
  public void append(int[] columns, double[] values, int count) {
    if (row == rows) {
      throw new IllegalStateException("the matrix has no more rows to add: it has " + rows);
    }
    if (piece.length < Math.min(count, PIECE)) {
      piece = new int[Math.min(2 * Math.min(count, PIECE), PIECE)];
    }
    long start = entries.size;
    try {
      for (int done = 0, previous = -1, n; done < count; done += n) {
        n = Math.min(count - done, PIECE);
        System.arraycopy(columns, done, piece, 0, n);
        for (int k = 0; k < n; previous = piece[k++]) {
          if (piece[k] < 0 || piece[k] >= cols) {
            throw outside(piece[k], done + k, row, cols);
          }
          ascending &= piece[k] > previous;
        }
        entries.addAll(piece, values, done, n);
      }
      rowPtr.segment().setAtIndex(JAVA_LONG, ++row, entries.size);
    } catch (RuntimeException | Error e) {
      entries.size = start;
      throw e;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns the matrix, in which the remaining rows are empty. */
  public Csr finish(int threads) {
    if (finished != null) {
      Csr shared = finished.tryShare();
      if (shared == null) {
        throw new IllegalStateException("the matrix was built already, and has been closed");
      }
      return shared;
    }
    while (row < rows) {
      rowPtr.segment().setAtIndex(JAVA_LONG, ++row, entries.size);
    }
    Csr matrix =
        ascending
            ? entries.toMatrix(rows, cols, rowPtr, EntryOrder.rowByRow(entries.size))
            : RowSorter.toMatrix(rows, cols, rowPtr, entries, threads);
    finished = matrix;
    rowPtr.close();
    entries.close();
    return matrix;
  }
}
