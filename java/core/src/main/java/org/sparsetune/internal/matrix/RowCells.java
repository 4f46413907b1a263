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

  RowCells(CsrView view) {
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
    long sum = touchColumns(start, end);
    return hasValues && start < end
        ? sum
            + values.getLong(start)
            + values.getLong((start + end) >>> 1)
            + values.getLong(end - 1)
        : sum;
  }

  private long touchColumns(long start, long end) {
    return start < end ? column(start) + column(end - 1) : 0;
  }

  /**
   * Finds where some rows of a list start and how long they are, and touches their columns and
   * perhaps their values.
   */
  public long locate(
      int[] list, int first, int count, long[] starts, int[] lengths, boolean withValues) {
    for (int i = 0; i < count; i++) {
      starts[i] = rowStart(list[first + i]);
      lengths[i] = (int) (rowEnd(list[first + i]) - starts[i]);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      long end = starts[i] + lengths[i];
      sum += withValues ? touch(starts[i], end) : touchColumns(starts[i], end);
    }
    return sum;
  }
}
