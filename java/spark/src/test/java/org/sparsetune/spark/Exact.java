package org.sparsetune.spark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** References from AᵀA in so many digits that its rounding plays no part. */
final class Exact {
  private static final MathContext DIGITS = new MathContext(150);

  private Exact() {}

  /** Returns AᵀA + shift I, with Aᵀ b as one more column, brought to upper triangular form. */
  private static BigDecimal[][] eliminated(double[][] a, double[] b, BigDecimal shift) {
    int n = a[0].length;
    BigDecimal[][] g = new BigDecimal[n][n + 1];
    for (int i = 0; i < n; i++) {
      for (int j = i; j <= n; j++) {
        g[i][j] = i == j ? shift : BigDecimal.ZERO;
        for (int row = 0; row < a.length; row++) {
          g[i][j] =
              g[i][j].add(
                  new BigDecimal(a[row][i]).multiply(new BigDecimal(j < n ? a[row][j] : b[row])));
        }
        for (int k = 0; k < i; k++) {
          g[i][j] = g[i][j].subtract(g[k][i].multiply(g[k][j]).divide(g[k][k], DIGITS), DIGITS);
        }
      }
    }
    return g;
  }

  /** Returns the shortest best fit, as the limit of a vanishing damping. */
  static double[] fit(double[][] a, double[] b, double damping) {
    BigDecimal[][] u =
        eliminated(a, b, new BigDecimal(damping * damping).max(new BigDecimal("1e-70")));
    int n = u.length;
    BigDecimal[] x = new BigDecimal[n];
    for (int i = n - 1; i >= 0; i--) {
      BigDecimal rest = u[i][n];
      for (int j = i + 1; j < n; j++) {
        rest = rest.subtract(u[i][j].multiply(x[j]), DIGITS);
      }
      x[i] = rest.divide(u[i][i], DIGITS);
    }
    return Stream.of(x).mapToDouble(BigDecimal::doubleValue).toArray();
  }

  /** Counts the singular values above a bound, by Sylvester's law of inertia. */
  static long valuesAbove(double[][] a, double bound) {
    BigDecimal[][] u = eliminated(a, new double[a.length], new BigDecimal(bound).pow(2).negate());
    return IntStream.range(0, u.length).filter(i -> u[i][i].signum() > 0).count();
  }
}
