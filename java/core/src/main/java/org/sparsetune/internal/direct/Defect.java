package org.sparsetune.internal.direct;

import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * The residual b - A x, summed in about twice the precision. A correction from it is the error of
 * x, and not the noise of the residual's own rounding.
 */
final class Defect {
  /** Keeps 26 bits of a number, so that the product of two such is exact. */
  private static final long HIGH_BITS = -1L << 27;

  final double[] residual;

  /** For each row, the sum of its terms' sizes, to which their rounding is proportional. */
  final double[] magnitude;

  Defect(SparseRows a, double[] b, double[] x, int threads) {
    residual = new double[b.length];
    magnitude = new double[b.length];
    new Partition(a.rows(), row -> a.start()[row], threads)
        .run(
            (from, to, _) -> {
              for (int row = from; row < to; row++) {
                sumRow(a, row, b[row], x);
              }
            });
  }

  private void sumRow(SparseRows a, int row, double given, double[] x) {
    double sum = given;
    double low = 0;
    double size = Math.abs(given);
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      double entry = -a.value()[k];
      double factor = x[a.column()[k]];
      double term = high(entry) * high(factor);
      double next = sum + term;
      double taken = next - sum;
      double lost = (sum - (next - taken)) + (term - taken);
      low += lost + high(entry) * (factor - high(factor)) + (entry - high(entry)) * factor;
      sum = next;
      size += Math.abs(term);
    }
    residual[row] = sum + low;
    magnitude[row] = size;
  }

  private static double high(double value) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & HIGH_BITS);
  }
}
