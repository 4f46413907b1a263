package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Shared;

/**
 * Where a matrix's entries are. Row i has positions {@code rowPtr[i]} up to {@code rowPtr[i + 1]},
 * and its columns are in range and distinct. In every pattern that a {@link Csr} hands out, they
 * ascend. Both arrays are contiguous, so Java and C can index any row. Matrices with different
 * values share one pattern.
 */
public final class Pattern extends Shared {
  /** The longest array that every JVM can make, and so the longest x or y. */
  public static final int MAX_DIMENSION = Integer.MAX_VALUE - 8;

  private final int rows;
  private final int cols;
  private final long nonzeros;
  private final OffHeap rowPtrBlock;
  private final OffHeap colIdxBlock;
  private final MemorySegment rowPtr;
  private final MemorySegment colIdx;

  /** Takes over both blocks. */
  Pattern(int rows, int cols, OffHeap rowPtr, OffHeap colIdx) {
    this.rows = rows;
    this.cols = cols;
    rowPtrBlock = rowPtr;
    colIdxBlock = colIdx;
    this.rowPtr = rowPtr.segment();
    this.colIdx = colIdx.segment();
    nonzeros = rowStart(rows);
  }

  public static void checkShape(int rows, int cols) {
    if (rows < 0 || cols < 0 || rows > MAX_DIMENSION || cols > MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "a matrix cannot be %d x %d: rows and columns must be in 0..%d"
              .formatted(rows, cols, MAX_DIMENSION));
    }
  }

  static OffHeap allocateRowPtr(int rows, int cols) {
    checkShape(rows, cols);
    return OffHeap.allocate((rows + 1L) * Long.BYTES);
  }

  /** Adds an owner, and returns this pattern. */
  public Pattern share() {
    addOwner();
    return this;
  }

  public int rows() {
    return rows;
  }

  public int cols() {
    return cols;
  }

  public long nonzeros() {
    return nonzeros;
  }

  /** Returns {@code rows() + 1} longs, which must not be changed. */
  public MemorySegment rowPtr() {
    return rowPtr;
  }

  /** Returns {@code nonzeros()} ints, which must not be changed. */
  public MemorySegment colIdx() {
    return colIdx;
  }

  MemorySegment rowPtrIn(Arena arena) {
    return rowPtrBlock.segmentIn(arena);
  }

  MemorySegment colIdxIn(Arena arena) {
    return colIdxBlock.segmentIn(arena);
  }

  /** Returns the position of a row's first entry; for {@code rows()}, the entry count. */
  public long rowStart(int row) {
    return rowPtr.getAtIndex(JAVA_LONG, row);
  }

  /** Gives back the memory of the columns from a position on. */
  void trim(long position) {
    colIdxBlock.trim(position * Integer.BYTES);
  }

  @Override
  protected void free() {
    OffHeap.closeAll(rowPtrBlock, colIdxBlock);
  }
}
