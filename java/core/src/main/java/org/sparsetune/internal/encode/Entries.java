package org.sparsetune.internal.encode;

import java.util.Arrays;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;

/** Part of a matrix on the heap while it is encoded: some rows, each with some of its entries. */
public final class Entries {
  public int rows;

  /** Each row's number in its task, ascending. */
  public int[] row = new int[16];

  public int[] start = new int[17];
  public int[] column = new int[64];
  public double[] value = new double[64];

  /** Entries so far, including those of a row that has not ended. */
  public int size;

  public void clear() {
    rows = 0;
    size = 0;
  }

  public int length(int r) {
    return start[r + 1] - start[r];
  }

  /** Returns whether the eight rows from {@code r} exist and follow each other in the matrix. */
  boolean isSlice(int r) {
    return r + Layout.HEIGHT <= rows && row[r + Layout.HEIGHT - 1] - row[r] == Layout.HEIGHT - 1;
  }

  /** Makes room for more entries, which {@link #add} relies on. */
  void reserve(int more) {
    if (size + more > column.length) {
      int length = Math.max(size + more, column.length + column.length / 2);
      column = Arrays.copyOf(column, length);
      value = Arrays.copyOf(value, length);
    }
  }

  void add(int toColumn, double toValue) {
    column[size] = toColumn;
    value[size++] = toValue;
  }

  public void endRow(int number) {
    endRowAt(number, size);
  }

  void endRowAt(int number, int end) {
    if (rows == row.length) {
      row = Arrays.copyOf(row, 2 * rows);
      start = Arrays.copyOf(start, 2 * rows + 1);
    }
    row[rows++] = number;
    start[rows] = end;
  }

  void endRowIfAny(int number) {
    if (size > start[rows]) {
      endRow(number);
    }
  }

  void copyEntries(int[] columns, double[] values, int from, int count) {
    reserve(count);
    System.arraycopy(columns, from, column, size, count);
    System.arraycopy(values, from, value, size, count);
    size += count;
  }

  void copyRows(Entries source, int from, int to) {
    int shift = size - source.start[from];
    copyEntries(
        source.column, source.value, source.start[from], source.start[to] - source.start[from]);
    for (int r = from; r < to; r++) {
      endRowAt(source.row[r], source.start[r + 1] + shift);
    }
  }

  /** Appends entries of the matrix, without ending a row. */
  public void read(CsrStorage matrix, long position, int count) {
    reserve(count);
    matrix.readColumns(position, column, size, count);
    matrix.readValues(position, value, size, count);
    double[] values = value;
    for (int k = size, end = size + count; k < end; k++) {
      values[k] += 0.0; // turns -0.0, which marks padding, into +0.0
    }
    size += count;
  }

  /** Appends the matrix's rows [from, to), numbered from {@code base}. */
  public void readRows(CsrStorage matrix, int from, int to, int base) {
    long first = matrix.rowStart(from);
    long shift = size - first;
    read(matrix, first, Math.toIntExact(matrix.rowStart(to) - first));
    for (int r = from; r < to; r++) {
      endRowAt(r - base, (int) (matrix.rowStart(r + 1) + shift));
    }
  }
}
