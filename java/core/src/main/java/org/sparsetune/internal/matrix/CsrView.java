package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a matrix's arrays, which it does not own.
 *
 * @param values null if every value is 1, as in a graph
 */
public record CsrView(MemorySegment rowPtr, MemorySegment colIdx, @Nullable MemorySegment values)
    implements SortedRows {
  @Override
  public long rowStart(int row) {
    return rowPtr.getAtIndex(JAVA_LONG, row);
  }

  public int rowLength(int row) {
    return (int) (rowStart(row + 1) - rowStart(row));
  }

  @Override
  public int column(long position) {
    return colIdx.getAtIndex(JAVA_INT, position);
  }

  @Override
  public double value(long position) {
    return values == null ? 1 : values.getAtIndex(JAVA_DOUBLE, position);
  }

  /** Returns what C takes as a {@code matrix_view} that starts at a row. */
  public long[] addresses(int row) {
    return new long[] {
      rowPtr.address() + (long) row * Long.BYTES,
      colIdx.address(),
      values == null ? 0 : values.address()
    };
  }

  /** Copies where some rows end to the start of an array. */
  public void readRowEnds(int firstRow, long[] to, int count) {
    MemorySegment.copy(rowPtr, JAVA_LONG, (firstRow + 1L) * Long.BYTES, to, 0, count);
  }

  public void readColumns(long position, int[] to, int start, int count) {
    MemorySegment.copy(colIdx, JAVA_INT, position * Integer.BYTES, to, start, count);
  }

  public void readValues(long position, double[] to, int start, int count) {
    if (values == null) {
      Arrays.fill(to, start, start + count, 1);
    } else {
      MemorySegment.copy(values, JAVA_DOUBLE, position * Double.BYTES, to, start, count);
    }
  }

  @Override
  public long find(int row, int column) {
    long low = rowStart(row);
    long end = rowStart(row + 1);
    for (long high = end; low < high; ) {
      long middle = (low + high) >>> 1;
      if (column(middle) < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < end && column(low) == column ? low : -1;
  }
}
