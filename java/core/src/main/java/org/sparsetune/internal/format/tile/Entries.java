package org.sparsetune.internal.format.tile;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/** Part of a matrix on the heap while it is encoded: some rows, each with some of its entries. */
public final class Entries {
  public int rows;

  /** Each row's number in its task, ascending. */
  public int[] row = new int[16];

  public int[] start = new int[17];
  public int[] column = new int[64];

  /** Where each entry is in the matrix, as {@link Tile#sources} has it. */
  public int[] source = new int[64];

  /** The matrix's own numbers of the columns, if {@link #column} has others. */
  private int @Nullable [] given;

  private long[] ends = {};
  private final RowPanel gathered = new RowPanel();

  /** Entries so far, including those of a row that has not ended. */
  public int size;

  public void clear() {
    rows = 0;
    size = 0;
  }

  /** Returns the matrix's own numbers of the columns, which ascend in each row. */
  public int[] givenColumns() {
    return given == null ? column : given;
  }

  /** Replaces the columns from an entry on by their places in another numbering. */
  public void renumber(int from, int[] place) {
    given = given == null ? new int[column.length] : given;
    given = given.length < size ? Arrays.copyOf(given, column.length) : given;
    System.arraycopy(column, from, given, from, size - from);
    int[] columns = column;
    for (int k = from, end = size; k < end; k++) {
      columns[k] = place[columns[k]];
    }
  }

  public int length(int r) {
    return start[r + 1] - start[r];
  }

  /**
   * Returns whether each of some rows from {@code r} has the given columns of the one before, moved
   * by a slope, as in most of a grid or within a node.
   */
  public boolean repeats(int r, int count, int slope) {
    int length = length(r);
    int unlike = 0;
    for (int i = 1; i < count; i++) {
      unlike |= length(r + i) - length;
    }
    int[] columns = givenColumns();
    for (int k = start[r], end = unlike == 0 ? start[r + count - 1] : 0; k < end; k++) {
      unlike |= columns[k + length] - columns[k] - slope;
    }
    return unlike == 0;
  }

  /** Makes room for more entries, which {@link #add} relies on. */
  public void reserve(int more) {
    if (size + more > column.length) {
      int length = Math.max(size + more, column.length * 2);
      column = Arrays.copyOf(column, length);
      source = Arrays.copyOf(source, length);
    }
  }

  public void add(int toColumn, int toSource) {
    column[size] = toColumn;
    source[size++] = toSource;
  }

  public void endRow(int number) {
    endRowAt(number, size);
  }

  private void endRowAt(int number, int end) {
    if (rows == row.length) {
      row = Arrays.copyOf(row, 2 * rows);
      start = Arrays.copyOf(start, 2 * rows + 1);
    }
    row[rows++] = number;
    start[rows] = end;
  }

  public void endRowIfAny(int number) {
    if (size > start[rows]) {
      endRow(number);
    }
  }

  public void copyRows(Entries other, int from, int to) {
    int first = other.start[from];
    int count = other.start[to] - first;
    reserve(count);
    System.arraycopy(other.column, first, column, size, count);
    System.arraycopy(other.source, first, source, size, count);
    for (int r = from; r < to; r++) {
      endRowAt(other.row[r], other.start[r + 1] - first + size);
    }
    size += count;
  }

  /** Appends entries of the matrix, with sources that count from {@code base}. No row ends. */
  public void read(Csr matrix, long position, int count, long base) {
    reserve(count);
    matrix.view().readColumns(position, column, size, count);
    addSources(count == 0 ? 0 : Math.toIntExact(position + count - base) - count, count);
  }

  /** Appends the matrix's rows [from, to), numbered from {@code firstRow}. */
  public void readRows(Csr matrix, int from, int to, int firstRow, long base) {
    long first = matrix.rowStart(from);
    long shift = size - first;
    read(matrix, first, Math.toIntExact(matrix.rowStart(to) - first), base);
    ends = ends.length < to - from ? new long[to - from] : ends;
    matrix.view().readRowEnds(from, ends, to - from);
    endRows(from - firstRow, to - from, shift);
  }

  /**
   * Appends some of the rows that a list names, from its index {@code from} on, and returns the
   * index after the last. They are numbered from the index {@code firstRow}, and their sources
   * count from the matrix's start.
   */
  public int gather(RowCells matrix, int[] list, int from, int to, int firstRow) {
    int next = gathered.gatherColumns(matrix, list, from, to);
    reserve(gathered.entries());
    System.arraycopy(gathered.columns, 0, column, size, gathered.entries());
    for (int i = 0; i < gathered.rows; i++) {
      addSources((int) gathered.position(i), gathered.length(i));
      endRow(from + i - firstRow);
    }
    return next;
  }

  private void addSources(int first, int count) {
    int[] sources = source;
    for (int k = size, end = size + count, shift = first - size; k < end; k++) {
      sources[k] = k + shift;
    }
    size += count;
  }

  private void endRows(int firstNumber, int count, long shift) {
    if (rows + count > row.length) {
      row = Arrays.copyOf(row, Math.max(2 * rows, rows + count));
      start = Arrays.copyOf(start, row.length + 1);
    }
    for (int i = 0; i < count; i++) {
      row[rows + i] = firstNumber + i;
      start[rows + i + 1] = (int) (ends[i] + shift);
    }
    rows += count;
  }
}
