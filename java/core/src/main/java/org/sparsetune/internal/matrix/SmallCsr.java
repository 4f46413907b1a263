package org.sparsetune.internal.matrix;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An immutable small matrix with short rows, in arrays on the heap. A new JVM can make and multiply
 * one without memory segments or native code, which take longer to start than a small solve lasts.
 * For anything else it becomes a {@link Csr}.
 */
public final class SmallCsr implements StoredRows {
  /** The most rows, columns and entries. */
  private static final int MAX_SIZE = 1 << 14;

  /** Up to this length, summing a row from left to right costs a plan little speed. */
  private static final int LONGEST_ROW = 32;

  /** The entries as they were given, whose order a {@link Csr} notes for new values. */
  interface Source {
    Csr toCsr();
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record GivenArrays(int rows, int cols, int[] rowPtr, int[] colIdx, double[] values)
      implements Source {
    @Override
    public Csr toCsr() {
      return ArrayInput.copy(rows, cols, rowPtr, colIdx, values, 1);
    }
  }

  public final int rows;
  public final int cols;
  private final Source source;
  private final int[] rowPtr;
  private final int[] colIdx;
  private final double[] values;

  private SmallCsr(int rows, int cols, int capacity, Source source) {
    this.rows = rows;
    this.cols = cols;
    this.source = source;
    rowPtr = new int[rows + 1];
    colIdx = new int[capacity];
    values = new double[capacity];
  }

  static boolean fits(int rows, int cols, long entries) {
    return rows >= 0 && cols >= 0 && rows <= MAX_SIZE && cols <= MAX_SIZE && entries <= MAX_SIZE;
  }

  /** Returns whether a matrix is as small as this class needs, and its rows as short. */
  public static boolean couldHold(Csr matrix) {
    boolean small = fits(matrix.rows(), matrix.cols(), matrix.nonzeros());
    for (int row = 0; small && row < matrix.rows(); row++) {
      small = matrix.view().rowLength(row) <= LONGEST_ROW;
    }
    return small;
  }

  /** Copies CSR arrays, or returns null if they are too large or malformed. */
  public static @Nullable SmallCsr copy(
      int rows, int cols, int[] rowPtr, int[] colIdx, double[] values) {
    if (!fits(rows, cols, Math.max(colIdx.length, values.length)) || rowPtr.length <= rows) {
      return null;
    }
    GivenArrays own =
        new GivenArrays(
            rows, cols, Arrays.copyOf(rowPtr, rows + 1), colIdx.clone(), values.clone());
    return sorted(rows, cols, own.rowPtr, own.colIdx, own.values, own);
  }

  /** Sorts rows and sums their duplicates, or returns null if one is too long or malformed. */
  static @Nullable SmallCsr sorted(
      int rows, int cols, int[] rowPtr, int[] colIdx, double[] values, Source source) {
    int capacity = Math.min(colIdx.length, values.length);
    SmallCsr matrix = new SmallCsr(rows, cols, capacity, source);
    boolean fits = rowPtr[0] == 0;
    for (int row = 0; fits && row < rows; row++) {
      int end = rowPtr[row + 1];
      fits =
          end >= rowPtr[row]
              && end <= capacity
              && matrix.appendRow(row, colIdx, values, rowPtr[row], end);
    }
    return fits ? matrix : null;
  }

  private boolean appendRow(int row, int[] columns, double[] given, int from, int to) {
    int start = rowPtr[row];
    int end = start;
    for (int k = from; k < to; k++) {
      int column = columns[k];
      int at = end;
      while (at > start && colIdx[at - 1] > column) {
        at--;
      }
      if (at > start && colIdx[at - 1] == column) {
        values[at - 1] += given[k];
        continue;
      }
      if (column < 0 || column >= cols || end - start == LONGEST_ROW) {
        return false;
      }
      for (int moved = end++; moved > at; moved--) {
        colIdx[moved] = colIdx[moved - 1];
        values[moved] = values[moved - 1];
      }
      colIdx[at] = column;
      values[at] = given[k];
    }
    rowPtr[row + 1] = end;
    return true;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public long rowStart(int row) {
    return rowPtr[row];
  }

  @Override
  public int column(long position) {
    return colIdx[(int) position];
  }

  @Override
  public double value(long position) {
    return values[(int) position];
  }

  public int nonzeros() {
    return rowPtr[rows];
  }

  /** Returns the same matrix off the heap, for the caller to close. */
  public Csr toCsr() {
    return source.toCsr();
  }

  public double[] diagonal() {
    double[] diagonal = new double[Math.min(rows, cols)];
    for (int row = 0; row < diagonal.length; row++) {
      int k = Arrays.binarySearch(colIdx, rowPtr[row], rowPtr[row + 1], row);
      diagonal[row] = k < 0 ? 0 : values[k];
    }
    return diagonal;
  }

  /** Sets y = A x, with each row summed from left to right. */
  public void multiply(double[] x, double[] y) {
    for (int row = 0; row < rows; row++) {
      y[row] = rowSum(row, x);
    }
  }

  /** A method of its own is compiled after a few hundred rows, and a loop only much later. */
  private double rowSum(int row, double[] x) {
    double sum = 0;
    // The exit test keeps the loop from being unrolled, which costs a short row more than it saves.
    for (int k = rowPtr[row], end = rowPtr[row + 1]; k != end; k++) {
      sum += values[k] * x[colIdx[k]];
    }
    return sum;
  }
}
