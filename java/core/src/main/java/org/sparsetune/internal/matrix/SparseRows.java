package org.sparsetune.internal.matrix;

import java.util.Arrays;

/**
 * A square matrix in plain arrays, on which loops are quick before the optimising compiler has seen
 * them. Row i has the positions from {@code start[i]} up to {@code start[i + 1]}, and its columns
 * ascend.
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record SparseRows(int[] start, int[] column, double[] value) implements SortedRows {
  /** Copies a matrix with fewer than 2^31 entries. */
  public static SparseRows of(Csr matrix) {
    return of(matrix, 1);
  }

  /** Does the same on some threads. */
  public static SparseRows of(Csr matrix, int threads) {
    int entries = Math.toIntExact(matrix.nonzeros());
    SparseRows copy =
        new SparseRows(new int[matrix.rows() + 1], new int[entries], new double[entries]);
    Partition.of(matrix, threads).run((from, to, _) -> copy.read(matrix.view(), from, to));
    return copy;
  }

  private void read(CsrView view, int from, int to) {
    long[] ends = new long[to - from];
    view.readRowEnds(from, ends, ends.length);
    for (int i = 0; i != ends.length; i++) {
      start[from + 1 + i] = (int) ends[i];
    }
    int first = (int) view.rowStart(from);
    int count = (int) view.rowStart(to) - first;
    view.readColumns(first, column, first, count);
    view.readValues(first, value, first, count);
  }

  public int rows() {
    return start.length - 1;
  }

  public Partition ranges(int threads) {
    return new Partition(rows(), row -> start[row], threads);
  }

  @Override
  public long rowStart(int row) {
    return start[row];
  }

  @Override
  public int column(long position) {
    return column[(int) position];
  }

  @Override
  public double value(long position) {
    return value[(int) position];
  }

  @Override
  public long find(int row, int ofColumn) {
    return Math.max(-1, Arrays.binarySearch(column, start[row], start[row + 1], ofColumn));
  }
}
