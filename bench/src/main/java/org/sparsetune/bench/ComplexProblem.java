package org.sparsetune.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.sparsetune.ComplexMatrix;

/** The two parts of a complex matrix, on one pattern. */
record ComplexProblem(Problem real, Problem imaginary) {
  /**
   * Gives each entry of a real matrix an imaginary part: itself times a random factor, which an
   * entry shares with its twin. So a symmetric matrix becomes a complex symmetric one.
   */
  static ComplexProblem around(Problem real) {
    double[] values = new double[real.values.length];
    for (int row = 0; row < real.rows; row++) {
      for (int k = real.rowPtr[row]; k < real.rowPtr[row + 1]; k++) {
        long pair = (long) Math.min(row, real.colIdx[k]) << 32 | Math.max(row, real.colIdx[k]);
        values[k] = real.values[k] * new SplittableRandom(pair).nextDouble(-1, 1);
      }
    }
    return new ComplexProblem(
        real, new Problem(real.rows, real.cols, real.rowPtr, real.colIdx, values));
  }

  ComplexMatrix matrix() {
    return ComplexMatrix.of(real.matrix, imaginary.matrix);
  }

  /** Returns each real part before its imaginary part. */
  double[] values() {
    double[] values = new double[2 * real.rowPtr[real.rows]];
    Arrays.setAll(values, k -> (k % 2 == 0 ? real : imaginary).values[k / 2]);
    return values;
  }

  /** Throws unless a product is right to within rounding. */
  void verify(String contender, double[] x, double[] product) {
    for (int i = 0; i < product.length; i++) {
      int row = i / 2;
      double sum = 0;
      double size = 0;
      for (int k = real.rowPtr[row]; k < real.rowPtr[row + 1]; k++) {
        int j = 2 * real.colIdx[k];
        double first = real.values[k] * x[j + i % 2];
        double second = imaginary.values[k] * (i % 2 == 0 ? -x[j + 1] : x[j]);
        sum += first + second;
        size += Math.abs(first) + Math.abs(second);
      }
      int terms = 2 * (real.rowPtr[row + 1] - real.rowPtr[row]);
      if (!(Math.abs(product[i] - sum) <= (terms + 2) * Math.ulp(1.0) * size)) {
        throw new IllegalStateException(
            "%s gives %s in row %d, not %s".formatted(contender, product[i], row, sum));
      }
    }
  }
}
