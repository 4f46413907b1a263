package org.sparsetune.internal.lu;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;

/** A square matrix with finite entries, matched, scaled and ordered for {@link ThresholdLu}. */
public final class Analysis {
  /** What a row of the matrix and its analysis take on the heap, beside its entries. */
  private static final int ROW_BYTES = 200;

  private static final int ENTRY_BYTES = 32;

  final GrowingRows a;
  final Matching matching;
  final int[] rowOrder;
  private final double entries;
  private final double multiplications;

  public Analysis(Csr matrix) {
    a = GrowingRows.of(matrix);
    matching = new Matching(a);
    MinimumDegree ordering = new MinimumDegree(neighbours());
    rowOrder = ordering.order;
    entries = 2 * ordering.fill;
    multiplications = ordering.multiplications;
  }

  /** Returns about how much of the heap an analysis takes. */
  public static long bytesFor(Csr matrix) {
    return ENTRY_BYTES * matrix.nonzeros() + (long) ROW_BYTES * matrix.rows();
  }

  /** Returns the entries of both complete factors off the diagonal, if no pivot has to move. */
  public double entries() {
    return entries;
  }

  public double multiplications() {
    return multiplications;
  }

  /** Two rows are neighbours if one has an entry in the other's matched column. */
  private int[][] neighbours() {
    int[] count = new int[a.rows];
    for (int row = 0; row < a.rows; row++) {
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        count[row]++;
        count[matching.rowOf[a.column[k]]]++;
      }
    }
    int[][] lists = new int[a.rows][];
    Arrays.setAll(lists, row -> new int[count[row]]);
    for (int row = 0; row < a.rows; row++) {
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        int other = matching.rowOf[a.column[k]];
        lists[row][--count[row]] = other;
        lists[other][--count[other]] = row;
      }
    }
    int[] listedBy = new int[a.rows];
    for (int row = 0; row < a.rows; row++) {
      listedBy[row] = row + 1;
      int kept = 0;
      for (int other : lists[row]) {
        if (listedBy[other] != row + 1) {
          listedBy[other] = row + 1;
          lists[row][kept++] = other;
        }
      }
      lists[row] = Arrays.copyOf(lists[row], kept);
    }
    return lists;
  }
}
