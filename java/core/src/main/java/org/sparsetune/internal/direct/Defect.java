package org.sparsetune.internal.direct;

import org.sparsetune.internal.direct.factors.SquareMatrix;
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

  Defect(SquareMatrix a, double[] b, double[] x, int threads) {
    residual = new double[b.length];
    magnitude = new double[b.length];
    a.part(0)
        .ranges(threads)
        .each(
            row -> {
              for (int plane = 0; plane < a.planes(); plane++) {
                sumRow(a, row, plane, b, x);
              }
            });
  }

  private void sumRow(SquareMatrix a, int row, int plane, double[] b, double[] x) {
    int planes = a.planes();
    int at = row * planes + plane;
    double sum = b[at];
    double low = 0;
    double size = Math.abs(sum);
    for (int own = 0; own < planes; own++) {
      SparseRows part = a.part(own);
      double sign = own > plane ? 1 : -1;
      for (int k = part.start()[row], end = part.start()[row + 1]; k != end; k++) {
        double entry = sign * part.value()[k];
        double factor = x[part.column()[k] * planes + (own ^ plane)];
        double term = high(entry) * high(factor);
        double next = sum + term;
        double taken = next - sum;
        double lost = (sum - (next - taken)) + (term - taken);
        low += lost + high(entry) * (factor - high(factor)) + (entry - high(entry)) * factor;
        sum = next;
        size += Math.abs(term);
      }
    }
    residual[at] = sum + low;
    magnitude[at] = size;
  }

  private static double high(double value) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & HIGH_BITS);
  }
}
