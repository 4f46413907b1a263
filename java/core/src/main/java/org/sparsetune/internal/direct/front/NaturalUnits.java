package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.runtime.Interruption;

/**
 * The scales that bring a matrix's entries nearest to 1 in the least squares of their logarithms,
 * after Curtis and Reid (1972). They do not depend on the caller's units. Many scalings suit a
 * matching, and those far from these lose the digits of small components.
 */
final class NaturalUnits {
  private static final int MAX_STEPS = 25;

  /** The iteration ends once no line's mean exponent is further than this from zero. */
  private static final double MAX_MEAN = 0.5;

  /** An entry so many octaves under the largest of its row and of its column is an outlier. */
  private static final int OUTLIER_OCTAVES = 8;

  private static final int MAX_EXPONENT = 500;

  private final SparseRows a;
  private final int n;
  private final byte[] weight;

  /** The exponents for the rows, and then for the columns. */
  private final double[] exponents;

  NaturalUnits(SparseRows a) {
    this.a = a;
    n = a.rows();
    exponents = new double[2 * n];
    weight = new byte[a.start()[n]];
    for (int k = 0; k < weight.length; k++) {
      weight[k] = (byte) (a.value()[k] == 0 ? 0 : 1);
    }
    if (!hasLevelPeaks()) {
      fit();
      if (dropOutliers()) {
        fit();
      }
    }
  }

  /** Returns powers of two for the columns, which for a symmetric matrix serve the rows too. */
  double[] columnScales(boolean isSymmetric) {
    double[] scales = new double[n];
    for (int i = 0; i < n; i++) {
      double mean = (exponents[isSymmetric ? i : n + i] + exponents[n + i]) / 2;
      scales[i] = Math.scalb(1.0, Math.clamp(Math.round(mean), -MAX_EXPONENT, MAX_EXPONENT));
    }
    return scales;
  }

  private double scaledExponent(int row, int k) {
    return Math.getExponent(a.value()[k]) + exponents[row] + exponents[n + a.column()[k]];
  }

  /** Where all rows and columns peak at about the same size, the caller's units will do. */
  private boolean hasLevelPeaks() {
    DoubleSummaryStatistics peaks =
        Arrays.stream(peaks()).filter(peak -> peak >= Double.MIN_EXPONENT).summaryStatistics();
    Arrays.fill(exponents, -peaks.getAverage() / 2);
    return peaks.getMax() - peaks.getMin() <= OUTLIER_OCTAVES;
  }

  private double[] peaks() {
    double[] largest = new double[2 * n];
    Arrays.fill(largest, Double.NEGATIVE_INFINITY);
    for (int row = 0; row < n; row++) {
      for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
        largest[row] = Math.max(largest[row], scaledExponent(row, k));
        largest[n + a.column()[k]] = Math.max(largest[n + a.column()[k]], scaledExponent(row, k));
      }
    }
    return largest;
  }

  private boolean dropOutliers() {
    double[] largest = peaks();
    boolean isAny = false;
    for (int row = 0; row < n; row++) {
      for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
        double least = Math.min(largest[row], largest[n + a.column()[k]]) - OUTLIER_OCTAVES;
        if (weight[k] != 0 && scaledExponent(row, k) < least) {
          weight[k] = 0;
          isAny = true;
        }
      }
    }
    return isAny;
  }

  /** Solves the normal equations by conjugate gradients, with each line's count as the diagonal. */
  private void fit() {
    double[] count = new double[2 * n];
    double[] residual = new double[2 * n];
    for (int row = 0; row < n; row++) {
      for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
        count[row] += weight[k];
        count[n + a.column()[k]] += weight[k];
        residual[row] -= weight[k] * scaledExponent(row, k);
        residual[n + a.column()[k]] -= weight[k] * scaledExponent(row, k);
      }
    }
    Arrays.setAll(count, i -> Math.max(1, count[i]));
    double[] direction = new double[2 * n];
    double[] product = new double[2 * n];
    double before = Double.POSITIVE_INFINITY;
    for (int step = 0; step < MAX_STEPS; step++) {
      Interruption.check(Thread.currentThread());
      double squares = 0;
      boolean isDone = true;
      for (int i = 0; i < count.length; i++) {
        squares += residual[i] * residual[i] / count[i];
        isDone &= Math.abs(residual[i]) <= MAX_MEAN * count[i];
      }
      if (isDone) {
        return;
      }
      for (int i = 0; i < count.length; i++) {
        direction[i] = residual[i] / count[i] + squares / before * direction[i];
      }
      before = squares;
      double length = squares / multiply(direction, product);
      for (int i = 0; i < count.length; i++) {
        exponents[i] += length * direction[i];
        residual[i] -= length * product[i];
      }
    }
  }

  /** Multiplies by the normal equations' matrix, and returns the dot product with the result. */
  private double multiply(double[] x, double[] y) {
    Arrays.fill(y, 0);
    double dot = 0;
    for (int row = 0; row < n; row++) {
      dot += addRow(row, x, y);
    }
    return dot;
  }

  private double addRow(int row, double[] x, double[] y) {
    int[] column = a.column();
    double sum = 0;
    double squares = 0;
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      double term = weight[k] == 0 ? 0 : x[row] + x[n + column[k]];
      y[n + column[k]] += term;
      sum += term;
      squares += term * term;
    }
    y[row] = sum;
    return squares;
  }
}
