package org.sparsetune.internal.direct.matching;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.Ints;

/**
 * Gives each row a column of its own, so that the product of the matched entries is nearly the
 * greatest, after Duff and Koster (2001). Stored zeros count as absent. The scales are powers of
 * two, so they round nothing. They bring all entries to at most 1 and the matched ones to at least
 * 1/16, unless that would take scales near the limits of a double.
 *
 * @param structuralRank how many rows have an entry in their column; the others are given one of
 *     the columns that are left
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record Matching(
    int[] columnOf, int[] rowOf, double[] rowScale, double[] columnScale, int structuralRank) {

  public static Matching of(SparseRows a) {
    return of(a, null);
  }

  /** Keeps the columns' scales near some powers of two, if those are given. */
  public static Matching of(SparseRows a, double @Nullable [] columnUnits) {
    return of(Assignment.solve(a, columnUnits));
  }

  /**
   * Lets the matched entries be so many octaves smaller, for factors that pivot freely. That is
   * quicker, and keeps more of the diagonal.
   */
  public static Matching roughly(SparseRows a, int octaves) {
    return of(Assignment.roughly(a, octaves));
  }

  /**
   * Returns powers of two near some units that bring all entries of a symmetric matrix to at most 1
   * and keep it symmetric, after Duff and Pralet (2005).
   */
  public static double[] symmetricScales(SparseRows a, double @Nullable [] units) {
    Assignment match = Assignment.solve(a, units);
    double[] scales = new double[a.rows()];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = Assignment.scale(Math.ceilDiv(match.rowDual[i] + match.columnDual[i], 2));
    }
    return scales;
  }

  private static Matching of(Assignment assignment) {
    int n = assignment.rowOf.length;
    double[] rowScale = new double[n];
    double[] columnScale = new double[n];
    for (int i = 0; i < n; i++) {
      rowScale[i] = Assignment.scale(assignment.rowDual[i]);
      columnScale[i] = Assignment.scale(assignment.columnDual[i]);
    }
    int[] columnOf = assignment.columnOf;
    int[] rowOf = assignment.rowOf;
    int rank = n;
    for (int row = 0, column = 0; row < n; row++) {
      if (columnOf[row] == Ints.NONE) {
        while (rowOf[column] != Ints.NONE) {
          column++;
        }
        columnOf[row] = column;
        rowOf[column] = row;
        rank--;
      }
    }
    return new Matching(columnOf, rowOf, rowScale, columnScale, rank);
  }
}
