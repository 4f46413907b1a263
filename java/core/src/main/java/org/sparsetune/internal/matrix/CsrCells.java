package org.sparsetune.internal.matrix;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.runtime.Cells;

/** A matrix's arrays as {@link Cells}. It does not own them. */
public final class CsrCells implements StoredRows {
  public final Cells rowPtr;
  public final Cells colIdx;
  public final Cells values;

  /** False if every value is 1, and there are no cells for them. */
  public final boolean hasValues;

  public CsrCells(CsrView view) {
    MemorySegment stored = view.values();
    rowPtr = new Cells(view.rowPtr());
    colIdx = new Cells(view.colIdx());
    values = stored == null ? Cells.NONE : new Cells(stored);
    hasValues = stored != null;
  }

  public CsrCells(Csr matrix) {
    this(matrix.view());
  }

  public CsrCells(Pattern pattern, MemorySegment values) {
    this(new CsrView(pattern.rowPtr(), pattern.colIdx(), values));
  }

  @Override
  public int rows() {
    return (int) (rowPtr.segment.byteSize() / Long.BYTES - 1);
  }

  @Override
  public long rowStart(int row) {
    return rowPtr.getLong(row);
  }

  public long rowEnd(int row) {
    return rowPtr.getLong(row + 1L);
  }

  public int rowLength(int row) {
    return (int) (rowEnd(row) - rowStart(row));
  }

  @Override
  public int column(long position) {
    return colIdx.getInt(position);
  }

  @Override
  public double value(long position) {
    return hasValues ? values.getDouble(position) : 1;
  }

  /**
   * Brings the entries at some positions into the cache, if they are few. Java has no prefetch, but
   * a loop of such reads waits for many at once. The result must be used, and means nothing.
   */
  @Override
  public long touch(long start, long end) {
    long sum = touchColumns(start, end);
    return hasValues && start < end
        ? sum
            + values.getLong(start)
            + values.getLong((start + end) >>> 1)
            + values.getLong(end - 1)
        : sum;
  }

  /** Returns the position of an entry, or -1. The search has no branch to mispredict. */
  public long find(int row, int column) {
    long low = rowStart(row);
    long length = rowEnd(row) - low;
    for (long half; length > 1; length -= half) {
      half = length >>> 1;
      low += half & ~((column - column(low + half)) >> 31);
    }
    return length > 0 && column(low) == column ? low : -1;
  }

  /**
   * Reads the first and last column of some positions, only to bring their lines into the cache.
   */
  public long touchColumns(long start, long end) {
    return start < end ? column(start) + column(end - 1) : 0;
  }
}
