package org.sparsetune.internal.direct.symbolic;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * A matrix's entries by rows or by columns.
 *
 * @param crossing for each entry, the column that crosses its row, or the reverse
 * @param source where each entry's value is, or null if they are in order
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record EntryLines(int[] start, int[] crossing, int @Nullable [] source) {
  /** Each takes an int for each column. */
  private static final int MAX_STRETCHES = 8;

  static EntryLines rowsOf(SparseRows a) {
    return new EntryLines(a.start(), a.column(), null);
  }

  /** Returns the transpose, conjugated if the matrix is complex. */
  public static SquareMatrix adjointOf(SquareMatrix a, int threads) {
    EntryLines columns = columnsOf(a.part(0), threads);
    int[] source = requireNonNull(columns.source);
    SparseRows[] parts = new SparseRows[a.planes()];
    for (int plane = 0; plane < parts.length; plane++) {
      double[] given = a.part(plane).value();
      double[] values = new double[given.length];
      for (int k = 0; k < values.length; k++) {
        values[k] = plane == 0 ? given[source[k]] : -given[source[k]];
      }
      parts[plane] = new SparseRows(columns.start, columns.crossing, values);
    }
    return new SquareMatrix(threads, parts);
  }

  /** Each stretch of rows counts its entries in each column, and then knows where to put them. */
  static EntryLines columnsOf(SparseRows a, int threads) {
    int[] first = a.start();
    int[] column = a.column();
    Partition stretches =
        new Partition(a.rows(), row -> first[row], Math.min(threads, MAX_STRETCHES), 1);
    int[][] next = new int[stretches.count()][];
    stretches.run(
        (from, to, stretch) -> next[stretch] = counts(column, first[from], first[to], a.rows()));
    int[] start = new int[a.rows() + 1];
    for (int j = 0, sum = 0; j < a.rows(); start[++j] = sum) {
      for (int[] places : next) {
        int count = places[j];
        places[j] = sum;
        sum += count;
      }
    }
    int[] row = new int[column.length];
    int[] source = new int[column.length];
    stretches.run(
        (from, to, stretch) -> {
          for (int i = from; i < to; i++) {
            scatterRow(a, i, next[stretch], row, source);
          }
        });
    return new EntryLines(start, row, source);
  }

  private static int[] counts(int[] column, int from, int to, int columns) {
    int[] counts = new int[columns];
    for (int k = from; k < to; k++) {
      counts[column[k]]++;
    }
    return counts;
  }

  private static void scatterRow(SparseRows a, int i, int[] next, int[] row, int[] source) {
    int[] column = a.column();
    for (int k = a.start()[i], end = a.start()[i + 1]; k != end; k++) {
      int place = next[column[k]]++;
      row[place] = i;
      source[place] = k;
    }
  }
}
