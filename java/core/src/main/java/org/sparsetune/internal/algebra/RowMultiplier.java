package org.sparsetune.internal.algebra;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way to the rows of a product, by Gustavson's method: row i of A B is the sum of
 * a[i][k] times row k of B. With three factors, a row of the first two's product is made when it is
 * needed, so that product is never stored, counted or sorted. All kinds give the same bits.
 */
interface RowMultiplier extends AutoCloseable {
  /** The row after the last that was written, and how many entries were. */
  record Progress(int row, long entries) {}

  /**
   * Writes rows one behind the other, for as long as there is room for their values.
   *
   * @param lengths receives each row's length, as a long at its number
   */
  Progress multiply(
      int from,
      int to,
      @Nullable MemorySegment lengths,
      @Nullable MemorySegment columns,
      MemorySegment values);

  @Override
  void close();
}
