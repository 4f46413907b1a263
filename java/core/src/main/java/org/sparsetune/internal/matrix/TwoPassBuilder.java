package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Makes a matrix in its final place. In a first pass threads set each row's length; after {@link
 * #allocate}, they write each row's columns and values. Nothing is checked. Closing the builder
 * frees a matrix that was not finished.
 */
public final class TwoPassBuilder implements AutoCloseable {
  private final int rows;
  private final int cols;
  private final OffHeap rowPtr;
  private final OffHeap colIdx = OffHeap.allocate(0);
  private @Nullable OffHeap values;

  public TwoPassBuilder(int rows, int cols) {
    this.rows = rows;
    this.cols = cols;
    rowPtr = Pattern.allocateRowPtr(rows, cols);
  }

  /** A row whose length is not set is empty. */
  public void setLength(int row, int length) {
    rowPtr.segment().setAtIndex(JAVA_LONG, row + 1L, length);
  }

  /** Sets the lengths of some consecutive rows at once, from the start of an array. */
  public void setLengths(int firstRow, long[] lengths, int count) {
    MemorySegment.copy(
        lengths, 0, rowPtr.segment(), JAVA_LONG, (firstRow + 1L) * Long.BYTES, count);
  }

  /** Returns a long for each row, for a caller that writes the lengths itself. */
  public MemorySegment lengths() {
    return rowPtr.segment().asSlice(Long.BYTES);
  }

  /** Sets the lengths of a panel's rows. */
  public void setLengths(RowPanel panel) {
    setLengths(panel.first, panel.lengths(), panel.rows);
  }

  /**
   * Ends the first pass, and returns the arrays to fill.
   *
   * @param withValues false if every value is 1
   * @throws OutOfMemoryError before any of the memory is touched, if the matrix does not fit
   */
  public CsrView allocate(boolean withValues, int threads) {
    return allocateEntries(PrefixSums.accumulate(rowPtr.segment(), threads), withValues);
  }

  /** Returns arrays for a caller that needs no first pass, and fills all three itself. */
  public CsrView allocateEntries(long entries, boolean withValues) {
    MemoryBudget.requireRoom(
        entries * (withValues ? Integer.BYTES + Double.BYTES : Integer.BYTES),
        () -> "a %d x %d matrix has %d entries".formatted(rows, cols, entries));
    colIdx.resize(entries * Integer.BYTES);
    values = withValues ? OffHeap.allocate(entries * Double.BYTES) : null;
    return new CsrView(
        rowPtr.segment(), colIdx.segment(), values == null ? null : values.segment());
  }

  /**
   * Returns a matrix whose columns were written in ascending order. It takes new values row by row.
   */
  public Csr finish() {
    Pattern pattern = pattern();
    return new Csr(
        pattern, values == null ? null : values.share(), EntryOrder.rowByRow(pattern.nonzeros()));
  }

  /** Returns a matrix whose columns were written in any order. */
  public CompressedRows finishUnsorted() {
    return new CompressedRows(pattern(), values == null ? null : values.share());
  }

  private Pattern pattern() {
    return new Pattern(rows, cols, rowPtr.share(), colIdx.share());
  }

  @Override
  public void close() {
    OffHeap.closeAll(rowPtr, colIdx, values);
  }
}
