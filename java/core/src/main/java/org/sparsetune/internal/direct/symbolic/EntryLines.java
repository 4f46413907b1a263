package org.sparsetune.internal.direct.symbolic;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * A matrix's entries by rows or by columns.
 *
 * @param crossing for each entry, the column that crosses its row, or the reverse
 * @param source where each entry's value is, or null if they are in order
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record EntryLines(int[] start, int[] crossing, int @Nullable [] source) {
  static EntryLines rowsOf(SparseRows a) {
    return new EntryLines(a.start(), a.column(), null);
  }

  /** Returns the transpose, conjugated if the matrix is complex. */
  public static SquareMatrix adjointOf(SquareMatrix a, int threads) {
    EntryLines columns = columnsOf(a.part(0));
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

  static EntryLines columnsOf(SparseRows a) {
    int[] column = a.column();
    int[] start = new int[a.rows() + 1];
    for (int j : column) {
      start[j]++;
    }
    for (int j = 0; j < a.rows(); j++) {
      start[j + 1] += start[j];
    }
    int[] row = new int[column.length];
    int[] source = new int[column.length];
    for (int i = a.rows() - 1; i >= 0; i--) {
      for (int k = a.start()[i]; k < a.start()[i + 1]; k++) {
        int place = --start[column[k]];
        row[place] = i;
        source[place] = k;
      }
    }
    return new EntryLines(start, row, source);
  }
}
