package org.sparsetune.solver;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import org.sparsetune.CsrMatrix;

/** Counts the eigenvalues of a pencil below a bound, by dense elimination with 150 digits. */
final class ExactInertia {
  private static final MathContext DIGITS = new MathContext(150);

  private final BigDecimal[][] matrix;
  private final BigDecimal[][] mass;

  private ExactInertia(BigDecimal[][] matrix, CsrMatrix mass) {
    this.matrix = matrix;
    this.mass = dense(mass);
  }

  static ExactInertia of(CsrMatrix a, CsrMatrix mass) {
    return new ExactInertia(dense(a), mass);
  }

  /** Returns that of Aᵀ A. */
  static ExactInertia ofNormal(CsrMatrix a) {
    BigDecimal[][] normal = dense(CsrMatrix.builder(a.cols(), a.cols()).build());
    for (BigDecimal[] row : dense(a)) {
      for (int i = 0; i < row.length; i++) {
        addMultiple(row[i], row, normal[i], 0);
      }
    }
    return new ExactInertia(normal, Spectra.identity(a.cols()));
  }

  private static BigDecimal[][] dense(CsrMatrix a) {
    return Arrays.stream(Spectra.dense(a).getData())
        .map(row -> Arrays.stream(row).mapToObj(BigDecimal::new).toArray(BigDecimal[]::new))
        .toArray(BigDecimal[][]::new);
  }

  private static void addMultiple(BigDecimal factor, BigDecimal[] x, BigDecimal[] y, int from) {
    for (int j = from; j < y.length && factor.signum() != 0; j++) {
      if (x[j].signum() != 0) {
        y[j] = y[j].add(factor.multiply(x[j], DIGITS), DIGITS);
      }
    }
  }

  int countBelow(double bound) {
    BigDecimal[][] a = Arrays.stream(matrix).map(BigDecimal[]::clone).toArray(BigDecimal[][]::new);
    for (int i = 0; i < a.length; i++) {
      addMultiple(new BigDecimal(-bound), mass[i], a[i], i);
    }
    int negative = 0;
    for (int k = 0; k < a.length; k++) {
      negative += a[k][k].signum() < 0 ? 1 : 0;
      for (int i = k + 1; i < a.length; i++) {
        if (a[k][i].signum() != 0) {
          addMultiple(a[k][i].divide(a[k][k], DIGITS).negate(), a[k], a[i], i);
        }
      }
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
