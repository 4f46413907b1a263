package org.sparsetune.internal.matrix;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.runtime.Cells;

/** A matrix's arrays as {@link Cells}. It does not own them. */
public sealed class RowCells permits CsrCells {
  public final Cells rowPtr;
  public final Cells colIdx;
  public final Cells values;

  /** False if every value is 1, and there are no cells for them. */
  public final boolean hasValues;

  /** What C takes as a {@code matrix_view}. */
  public final long[] addresses;

  RowCells(CsrView view) {
    addresses = view.addresses(0);
    MemorySegment stored = view.values();
    rowPtr = new Cells(view.rowPtr());
    colIdx = new Cells(view.colIdx());
    values = new Cells(stored == null ? MemorySegment.NULL : stored);
    hasValues = stored != null;
  }

  public RowCells(CompressedRows matrix) {
    this(matrix.view);
  }

  public int rows() {
    return (int) (rowPtr.segment.byteSize() / Long.BYTES - 1);
  }

  public long rowStart(int row) {
    return rowPtr.getLong(row);
  }

  public long rowEnd(int row) {
    return rowPtr.getLong(row + 1L);
  }

  public int rowLength(int row) {
    return (int) (rowEnd(row) - rowStart(row));
  }

  public int column(long position) {
    return colIdx.getInt(position);
  }

  public double value(long position) {
    return hasValues ? values.getDouble(position) : 1;
  }

  /**
   * Brings the entries at some positions into the cache, if they are few. Java has no prefetch, but
   * a loop of such reads waits for many at once. The result must be used, and means nothing.
   */
  public long touch(long start, long end) {
    if (start >= end) {
      return 0;
    }
    long sum = (long) column(start) + column(end - 1);
    return hasValues
        ? sum
            + values.getLong(start)
            + values.getLong((start + end) >>> 1)
            + values.getLong(end - 1)
        : sum;
  }
}
