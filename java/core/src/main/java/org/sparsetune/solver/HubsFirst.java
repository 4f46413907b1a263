package org.sparsetune.solver;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.DegreeOrder;

/**
 * A graph's matrix with its hubs first, where they share the cache. Of its empty rows and columns
 * only as many stay as values are wanted, since each adds one more zero to the spectrum.
 */
final class HubsFirst implements AutoCloseable {
  final Operand operand;
  private final Operand given;
  private final CsrMatrix matrix;
  private final int[] rows;
  private final int[] columns;

  private HubsFirst(Operand given, CsrMatrix matrix, int[] rows, int[] columns) {
    this.given = given;
    this.matrix = matrix;
    this.rows = rows;
    this.columns = columns;
    operand = new Operand(matrix, null, rows.length, columns.length, /* isOrdered= */ true);
  }

  /** Returns null unless the entries are at hand and the degrees are skewed. */
  static @Nullable HubsFirst of(Operand given, boolean isSymmetric, int wanted) {
    try (CsrMatrix whole = given.open();
        Csr a = whole == null ? null : Insides.borrow(whole)) {
      if (whole == null || a == null) {
        return null;
      }
      int[] rows = DegreeOrder.ofRows(a, wanted);
      int[] columns = isSymmetric ? rows : DegreeOrder.ofColumns(a, wanted);
      if (rows == null && columns == null) {
        return null;
      }
      rows = rows == null ? IntStream.range(0, a.rows()).toArray() : rows;
      columns = columns == null ? IntStream.range(0, a.cols()).toArray() : columns;
      CsrMatrix ordered = whole.submatrix(rows, columns);
      if (ordered.nonzeros() == a.nonzeros()) {
        return new HubsFirst(given, ordered, rows, columns);
      }
      // The pattern is not symmetric: an empty row's column has entries.
      ordered.close();
      return null;
    }
  }

  /** Replaces vectors with an entry for each row by those in the caller's numbering. */
  void restoreRows(double[][] vectors) {
    Arrays.setAll(vectors, j -> restored(vectors[j], rows, given.rows()));
  }

  void restoreColumns(double[][] vectors) {
    Arrays.setAll(vectors, j -> restored(vectors[j], columns, given.cols()));
  }

  private static double[] restored(double[] vector, int[] order, int length) {
    double[] whole = new double[length];
    for (int place = 0; place < order.length; place++) {
      whole[order[place]] = vector[place];
    }
    return whole;
  }

  @Override
  public void close() {
    matrix.close();
  }
}
