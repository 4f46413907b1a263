package org.sparsetune.internal.direct;

import org.sparsetune.internal.algebra.RowRanges;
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

  private final double[] low;

  Defect(SparseRows a, boolean transposed, double[] b, double[] x, int threads) {
    residual = b.clone();
    magnitude = new double[b.length];
    low = new double[b.length];
    // A transposed product scatters its terms, and so runs on one thread.
    new RowRanges(a.rows(), row -> a.start()[row], transposed ? 1 : threads)
        .run(
            (from, to, _) -> {
              for (int row = from; row < to; row++) {
                subtractRow(a, transposed, row, x);
              }
            });
    for (int i = 0; i < b.length; i++) {
      residual[i] += low[i];
      magnitude[i] += Math.abs(b[i]);
    }
  }

  private void subtractRow(SparseRows a, boolean transposed, int row, double[] x) {
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      int column = a.column()[k];
      add(transposed ? column : row, -a.value()[k], x[transposed ? row : column]);
    }
  }

  private void add(int i, double entry, double factor) {
    double entryHigh = high(entry);
    double factorHigh = high(factor);
    double term = entryHigh * factorHigh;
    double sum = residual[i] + term;
    double taken = sum - residual[i];
    double lost = (residual[i] - (sum - taken)) + (term - taken);
    low[i] += lost + entryHigh * (factor - factorHigh) + (entry - entryHigh) * factor;
    residual[i] = sum;
    magnitude[i] += Math.abs(term);
  }

  private static double high(double value) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & HIGH_BITS);
  }
}
