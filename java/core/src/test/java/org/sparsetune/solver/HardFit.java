package org.sparsetune.solver;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.sparsetune.CsrMatrix;

/** A least-squares problem that LSQR finds hard, with its solution in 100 digits. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record HardFit(double[][] a, double[] b) {
  private static final MathContext DIGITS = new MathContext(100);

  /** Height differences on a grid, a tenth of which weigh more. It may have no fixed height. */
  static HardFit levelling(int side, double weight, boolean isHeld, SplittableRandom random) {
    List<double[]> rows = new ArrayList<>();
    List<Double> observed = new ArrayList<>();
    double[] heights = random.doubles((long) side * side, 90, 110).toArray();
    for (int i = isHeld ? 0 : 1; i < heights.length; i++) {
      for (int j : i == 0 ? new int[] {0} : new int[] {i % side > 0 ? i - 1 : -1, i - side}) {
        if (j >= 0) {
          double w = random.nextInt(10) == 0 ? weight : 1;
          double[] row = new double[heights.length];
          row[j] = -w;
          row[i] = w;
          rows.add(row);
          observed.add(w * (heights[i] - (i == j ? 0 : heights[j])) + random.nextGaussian());
        }
      }
    }
    return new HardFit(
        rows.toArray(double[][]::new), observed.stream().mapToDouble(v -> v).toArray());
  }

  /** Sparse columns in pairs, each of which differs from its twin by about an angle. */
  static HardFit twins(int pairs, double angle, SplittableRandom random) {
    double[][] a = new double[8 * pairs][2 * pairs];
    for (int k = 0; k < 2 * a.length; k++) {
      int pair = k % 2 == 0 ? k / 2 % pairs : random.nextInt(pairs);
      double entry = random.nextGaussian();
      a[k / 2][2 * pair] = entry;
      a[k / 2][2 * pair + 1] = entry + angle * random.nextGaussian() * (1 + pair % 30);
    }
    return nearlyConsistent(a, angle, random);
  }

  static HardFit polynomial(int degree, SplittableRandom random) {
    double[][] a = new double[300][degree + 1];
    for (int i = 0; i < a.length; i++) {
      double t = i / 300.0;
      Arrays.setAll(a[i], power -> Math.pow(t, power));
    }
    return nearlyConsistent(a, 1e-9, random);
  }

  private static HardFit nearlyConsistent(double[][] a, double noise, SplittableRandom random) {
    double[] b = DenseReference.times(a, random.doubles(a[0].length, 1, 2).toArray());
    Arrays.setAll(b, i -> b[i] + noise * random.nextGaussian());
    return new HardFit(a, b);
  }

  /** Returns the problem of the transposed matrix, which has many solutions. */
  HardFit wide(SplittableRandom random) {
    return nearlyConsistent(DenseReference.transposed(a), 0, random);
  }

  CsrMatrix matrix() {
    CsrMatrix.Builder builder = CsrMatrix.builder(a.length, a[0].length);
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j < a[i].length; j++) {
        if (a[i][j] != 0) {
          builder.add(i, j, a[i][j]);
        }
      }
    }
    return builder.build();
  }

  /** Solves the normal equations. A minute damping picks the shortest of equal fits. */
  double[] solution(double damping) {
    int n = a[0].length;
    BigDecimal[][] normal = new BigDecimal[n][n + 1];
    for (int j = 0; j < n; j++) {
      Arrays.fill(normal[j], BigDecimal.ZERO);
      normal[j][j] = new BigDecimal(Math.max(damping, 1e-25)).pow(2);
    }
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j < n; j++) {
        for (int k = j; k <= n && a[i][j] != 0; k++) {
          BigDecimal term =
              new BigDecimal(k < n ? a[i][k] : b[i]).multiply(new BigDecimal(a[i][j]));
          normal[j][k] = normal[j][k].add(term, DIGITS);
        }
      }
    }
    for (int pivot = 0; pivot < n; pivot++) {
      for (int j = pivot + 1; j < n; j++) {
        BigDecimal factor = normal[pivot][j].divide(normal[pivot][pivot], DIGITS);
        for (int k = j; k <= n && factor.signum() != 0; k++) {
          normal[j][k] = normal[j][k].subtract(factor.multiply(normal[pivot][k]), DIGITS);
        }
      }
    }
    BigDecimal[] x = new BigDecimal[n];
    for (int j = n - 1; j >= 0; j--) {
      BigDecimal rest = normal[j][n];
      for (int k = j + 1; k < n; k++) {
        rest = rest.subtract(normal[j][k].multiply(x[k]), DIGITS);
      }
      x[j] = rest.divide(normal[j][j], DIGITS);
    }
    return Arrays.stream(x).mapToDouble(BigDecimal::doubleValue).toArray();
  }
}
