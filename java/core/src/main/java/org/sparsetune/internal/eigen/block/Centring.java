package org.sparsetune.internal.eigen.block;

import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.exec.Operator;

/**
 * The projection I - 1 1ᵀ / n, which takes a vector's mean from its entries. Times a matrix, it
 * takes each column's mean from that column, and the matrix stays sparse.
 */
public record Centring(int rows, Passes passes) implements Operator {
  @Override
  public int cols() {
    return rows;
  }

  @Override
  public void apply(double[] x, double[] y) {
    System.arraycopy(x, 0, y, 0, rows);
    centre(y, 1);
  }

  /** Centres some interleaved vectors in place. */
  void centre(double[] x, int lanes) {
    for (int each = 0; each < lanes; each++) {
      int lane = each;
      double mean =
          passes.run(rows, (from, to) -> sum(x, from * lanes + lane, to * lanes, lanes)) / rows;
      passes.forEach(rows, (from, to) -> subtract(mean, x, from * lanes + lane, to * lanes, lanes));
    }
  }

  private static double sum(double[] x, int from, int to, int step) {
    double sum = 0;
    for (int i = from; i < to; i += step) {
      sum += x[i];
    }
    return sum;
  }

  private static void subtract(double mean, double[] x, int from, int to, int step) {
    for (int i = from; i < to; i += step) {
      x[i] -= mean;
    }
  }
}
