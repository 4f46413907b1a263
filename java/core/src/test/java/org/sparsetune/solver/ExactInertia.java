package org.sparsetune.solver;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.sparsetune.CsrMatrix;

/**
 * Counts the eigenvalues of a pencil below a bound, by Gaussian elimination with 150 digits. It
 * stores no zeros, so a long chain is quick.
 */
final class ExactInertia {
  private static final MathContext DIGITS = new MathContext(150);

  private final List<SortedMap<Integer, BigDecimal>> matrix;
  private final List<SortedMap<Integer, BigDecimal>> mass;

  private ExactInertia(List<SortedMap<Integer, BigDecimal>> matrix, CsrMatrix mass) {
    this.matrix = matrix;
    this.mass = rows(mass);
  }

  static ExactInertia of(CsrMatrix a, CsrMatrix mass) {
    return new ExactInertia(rows(a), mass);
  }

  /** Returns that of Aᵀ A. */
  static ExactInertia ofNormal(CsrMatrix a) {
    var normal = rows(CsrMatrix.builder(a.cols(), a.cols()).build());
    for (var row : rows(a)) {
      row.forEach((i, entry) -> addMultiple(entry, row, normal.get(i)));
    }
    return new ExactInertia(normal, Spectra.identity(a.cols()));
  }

  private static List<SortedMap<Integer, BigDecimal>> rows(CsrMatrix a) {
    List<SortedMap<Integer, BigDecimal>> rows = new ArrayList<>();
    int[] columns = new int[a.cols()];
    double[] values = new double[a.cols()];
    for (int row = 0; row < a.rows(); row++) {
      rows.add(new TreeMap<>());
      for (int k = a.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
        rows.getLast().put(columns[k], new BigDecimal(values[k]));
      }
    }
    return rows;
  }

  private static void addMultiple(
      BigDecimal factor, SortedMap<Integer, BigDecimal> x, SortedMap<Integer, BigDecimal> y) {
    x.forEach((j, entry) -> y.merge(j, factor.multiply(entry, DIGITS), (p, q) -> p.add(q, DIGITS)));
  }

  int countBelow(double bound) {
    List<SortedMap<Integer, BigDecimal>> upper = new ArrayList<>();
    for (int i = 0; i < matrix.size(); i++) {
      upper.add(new TreeMap<>(matrix.get(i).tailMap(i)));
      addMultiple(new BigDecimal(-bound), mass.get(i).tailMap(i), upper.get(i));
    }
    int negative = 0;
    for (int k = 0; k < upper.size(); k++) {
      var row = upper.get(k);
      BigDecimal pivot = row.remove(k);
      negative += pivot.signum() < 0 ? 1 : 0;
      row.forEach(
          (i, entry) ->
              addMultiple(entry.divide(pivot, DIGITS).negate(), row.tailMap(i), upper.get(i)));
    }
    return negative;
  }

  /**
   * Returns whether the eigenvalue with this place, from the lowest up, lies between two bounds.
   */
  boolean brackets(int place, double low, double high) {
    return countBelow(low) <= place && countBelow(high) > place;
  }
}
