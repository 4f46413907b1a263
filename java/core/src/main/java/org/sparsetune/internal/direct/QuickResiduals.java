package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.runtime.Workers;

/** Measures the residuals of some solutions in one pass over the matrix, without storing them. */
final class QuickResiduals {
  /** Sums over blocks of a fixed size give the same bits on any number of threads. */
  private static final int BLOCK_ROWS = 1024;

  private static final int MIN_ENTRIES_PER_THREAD = 1 << 15;

  /** The measures of one solution, or of some of its rows. */
  record Measures(
      double residualSquares,
      double givenSquares,
      double plainResidual,
      double scaledResidual,
      Sizes x) {
    Measures and(Measures other) {
      return new Measures(
          residualSquares + other.residualSquares,
          givenSquares + other.givenSquares,
          Math.max(plainResidual, other.plainResidual),
          Math.max(scaledResidual, other.scaledResidual),
          x.max(other.x));
    }
  }

  private final SparseRows a;
  private final double[] rowScales;
  private final double[] columnScales;

  QuickResiduals(SparseRows a, double[] rowScales, double[] columnScales) {
    this.a = a;
    this.rowScales = rowScales;
    this.columnScales = columnScales;
  }

  Measures[] of(double[][] b, double[][] x, int threads) {
    int blocks = Math.ceilDiv(a.rows(), BLOCK_ROWS);
    Measures[][] parts = new Measures[b.length][blocks];
    long entries = (long) a.value().length * b.length;
    Workers.run(
        (block, _) -> {
          int from = block * BLOCK_ROWS;
          for (int k = 0; k < b.length; k++) {
            parts[k][block] = measure(b[k], x[k], from, Math.min(from + BLOCK_ROWS, a.rows()));
          }
        },
        0,
        blocks,
        Math.clamp(entries / MIN_ENTRIES_PER_THREAD, 1, threads));
    Measures[] whole = new Measures[b.length];
    Arrays.fill(whole, new Measures(0, 0, 0, 0, new Sizes(0, 0)));
    for (int k = 0; k < b.length; k++) {
      for (Measures part : parts[k]) {
        whole[k] = whole[k].and(part);
      }
    }
    return whole;
  }

  private Measures measure(double[] b, double[] x, int from, int to) {
    double residualSquares = 0;
    double givenSquares = 0;
    long largest = 0;
    long plain = 0;
    for (int row = from; row < to; row++) {
      double residual = b[row] - product(row, x);
      residualSquares += residual * residual;
      givenSquares += b[row] * b[row];
      plain = Math.max(plain, Sizes.bits(residual));
      largest = Math.max(largest, Sizes.bits(residual * rowScales[row]));
    }
    return new Measures(
        residualSquares,
        givenSquares,
        Double.longBitsToDouble(plain),
        Double.longBitsToDouble(largest),
        Sizes.of(x, columnScales, from, to));
  }

  private double product(int row, double[] x) {
    int[] column = a.column();
    double[] value = a.value();
    double sum = 0;
    // The exit test keeps the loop from being unrolled, which costs a short row more than it saves.
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      sum += value[k] * x[column[k]];
    }
    return sum;
  }
}
