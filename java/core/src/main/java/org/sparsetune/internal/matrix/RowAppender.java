package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.memory.IntPages;
import org.sparsetune.internal.memory.NativeMemory;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.memory.ValuePages;

/** Fills a matrix row by row. It checks columns, sorts them and sums duplicates. */
public final class RowAppender {
  /** The longest array that every JVM can make, and so the longest x or y. */
  public static final int MAX_DIMENSION = Integer.MAX_VALUE - 8;

  private final int rows;
  private final int cols;
  private final OffHeap rowPtr;
  private final IntPages columns;
  private final ValuePages values;

  // A private copy is checked and stored, so that a caller's thread cannot change it in between.
  private int[] rowColumns = new int[0];
  private double[] rowValues = new double[0];
  private final RowSort rowSort = new RowSort();
  private int row;
  private long size;
  private long given;

  /** Where entries went, from the first row that was not in order. */
  private @Nullable IntPages moved;

  private long firstMoved;

  public RowAppender(int rows, int cols) {
    this(rows, cols, allocateRowPtr(rows, cols), new IntPages(), new ValuePages());
  }

  /** Appends over arrays whose old content is read ahead of what is written. */
  RowAppender(int rows, int cols, OffHeap rowPtr, IntPages columns, ValuePages values) {
    this.rows = rows;
    this.cols = cols;
    this.rowPtr = rowPtr;
    this.columns = columns;
    this.values = values;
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
    return NativeMemory.allocate((rows + 1L) * Long.BYTES);
  }

  public void expect(long entries) {
    columns.expect(entries);
    values.expect(entries);
  }

  /** Appends {@code count} entries from {@code start} as the next row. */
  public void append(int[] fromColumns, double[] fromValues, int start, int count) {
    if (row == rows) {
      throw new IllegalStateException("the matrix has no more rows to add: it has " + rows);
    }
    makeRoom(count);
    System.arraycopy(fromColumns, start, rowColumns, 0, count);
    System.arraycopy(fromValues, start, rowValues, 0, count);
    store(start, count);
  }

  /** Appends as the next row the entries that already lie at {@code position}. */
  void appendInPlace(long position, int count) {
    makeRoom(count);
    columns.read(position, rowColumns, 0, count);
    values.read(position, rowValues, 0, count);
    store(0, count);
  }

  /** Leaves the remaining rows empty. */
  public CsrStorage finish() {
    while (row < rows) {
      rowPtr.segment().setAtIndex(JAVA_LONG, ++row, size);
    }
    return new CsrStorage(
        rows, cols, rowPtr, columns, values, EntryOrder.withinRows(moved, firstMoved, given));
  }

  private void makeRoom(int count) {
    if (count > rowColumns.length) {
      int length = (int) Math.max(count, Math.min(2L * rowColumns.length, 1 << 20));
      rowColumns = new int[length];
      rowValues = new double[length];
    }
  }

  private void store(int callerStart, int count) {
    boolean ascending = true;
    for (int k = 0, previous = -1; k < count; previous = rowColumns[k++]) {
      int column = rowColumns[k];
      if (column < 0 || column >= cols) {
        throw new IllegalArgumentException(
            "column %d at position %d, in row %d, is outside a matrix of %d columns"
                .formatted(column, callerStart + k, row, cols));
      }
      ascending &= column > previous;
    }
    if (!ascending && moved == null) {
      moved = new IntPages();
      firstMoved = given;
    }
    int distinct = count;
    if (moved != null && ascending) {
      for (int k = 0; k < count; k++) {
        moved.set(given - firstMoved + k, (int) (size + k));
      }
    } else if (moved != null) {
      distinct = sortAndSum(count, moved);
    }
    given += count;
    columns.write(size, rowColumns, distinct);
    values.write(size, rowValues, distinct);
    size += distinct;
    try {
      rowPtr.segment().setAtIndex(JAVA_LONG, ++row, size);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Duplicates are summed in the order given, so the result is the same on every run. */
  private int sortAndSum(int count, IntPages positions) {
    rowSort.sort(rowColumns, rowValues, 0, count);
    int[] position = new int[count];
    int distinct = 0;
    for (int k = 0; k < count; k++) {
      if (distinct > 0 && rowColumns[distinct - 1] == rowColumns[k]) {
        rowValues[distinct - 1] += rowValues[k];
      } else {
        rowColumns[distinct] = rowColumns[k];
        rowValues[distinct++] = rowValues[k];
      }
      position[rowSort.origin(k)] = (int) (size + distinct - 1);
    }
    positions.write(given - firstMoved, position, count);
    return distinct;
  }
}
