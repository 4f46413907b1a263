package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.runtime.Workers;

/** Measures the residuals of some solutions in one pass over a matrix. */
final class ResidualPass {
  /** Sums over blocks of a fixed size give the same bits on any number of threads. */
  private static final int BLOCK_ROWS = 1024;

  private static final int MIN_ENTRIES_PER_THREAD = 1 << 15;

  /** So many vectors share the reading of a row, and its mispredicted end. */
  private static final int GROUP = 5;

  private static final double ROUNDING = Math.ulp(1.0);

  /**
   * The measures of one solution, or of some of its rows.
   *
   * @param residual the largest entries of b - A x; the scaled one has the rows scaled alike
   */
  record Measures(double residualSquares, double givenSquares, Sizes residual, Sizes x) {
    static final Measures NONE = new Measures(0, 0, new Sizes(0, 0), new Sizes(0, 0));

    Measures and(Measures other) {
      return new Measures(
          residualSquares + other.residualSquares,
          givenSquares + other.givenSquares,
          residual.max(other.residual),
          x.max(other.x));
    }

    /**
     * Returns the 2-norm of the residual over that of b, or NaN if the squares are out of range.
     */
    double relative() {
      boolean isInRange =
          givenSquares > 1e-200 && givenSquares < 1e200 && Double.isFinite(x.plain() + x.scaled());
      return isInRange ? Math.sqrt(residualSquares / givenSquares) : Double.NaN;
    }
  }

  private final SquareMatrix matrix;

  /** The real part. */
  private final SparseRows a;

  /** The length of a vector, each of whose entries counts as a row here. */
  private final int rows;

  private final int threads;

  /** For each thread, one block of each residual in a group, and a spare one. */
  private final double[][][] blocks;

  ResidualPass(SquareMatrix matrix, int threads) {
    this.matrix = matrix;
    a = matrix.part(0);
    rows = matrix.rows() * matrix.planes();
    this.threads = threads;
    blocks = new double[Workers.members(threads)][GROUP + 1][Math.min(rows, BLOCK_ROWS)];
  }

  /** Only measures. */
  Measures[] measure(double[][] b, double[][] x, double[] rowScales, double[] columnScales) {
    return run(
        b.length,
        (from, to, residuals, measures) -> {
          for (int first = 0; first < b.length; first += GROUP) {
            int count = Math.min(GROUP, b.length - first);
            multiply(x, first, count, from, to, residuals);
            for (int k = first; k < first + count; k++) {
              measures[k] =
                  subtract(b[k], x[k], residuals[k - first], from, to, rowScales, columnScales);
            }
          }
        });
  }

  /** Also writes each residual, with random errors as large as the rounding of its rows' terms. */
  Measures[] measureAndPerturb(
      double[][] b, double[][] x, double[] rowScales, double[] columnScales, double[][] perturbed) {
    return run(
        b.length,
        (from, to, residuals, measures) -> {
          for (int k = 0; k < b.length; k++) {
            if (matrix.planes() == 2) {
              multiplyComplex(x[k], from, to, residuals[0], residuals[1]);
            } else {
              multiplyWithSizes(x[k], from, to, residuals[0], residuals[1]);
            }
            measures[k] = subtract(b[k], x[k], residuals[0], from, to, rowScales, columnScales);
            perturb(residuals[0], residuals[1], from, to, perturbed[k]);
          }
        });
  }

  @FunctionalInterface
  private interface BlockJob {
    void run(int from, int to, double[][] scratch, Measures[] measures);
  }

  private Measures[] run(int vectors, BlockJob job) {
    Measures[][] parts = new Measures[Math.ceilDiv(rows, BLOCK_ROWS)][vectors];
    Workers.run(
        (block, member) -> {
          int from = block * BLOCK_ROWS;
          job.run(from, from + Math.min(BLOCK_ROWS, rows - from), blocks[member], parts[block]);
        },
        0,
        parts.length,
        Math.clamp((long) a.value().length * vectors / MIN_ENTRIES_PER_THREAD, 1, threads));
    Measures[] whole = new Measures[vectors];
    Arrays.fill(whole, Measures.NONE);
    for (Measures[] part : parts) {
      for (int k = 0; k < vectors; k++) {
        whole[k] = whole[k].and(part[k]);
      }
    }
    return whole;
  }

  private void multiply(double[][] x, int first, int count, int from, int to, double[][] products) {
    if (matrix.planes() == 2) {
      for (int k = 0; k < count; k++) {
        multiplyComplex(x[first + k], from, to, products[k], products[GROUP]);
      }
      return;
    }
    if (count <= 2) {
      for (int k = 0; k < count; k++) {
        multiplyOne(x[first + k], from, to, products[k]);
      }
      return;
    }
    double[][] group = new double[GROUP][];
    Arrays.setAll(group, k -> x[first + Math.min(k, count - 1)]);
    multiplyGroup(group, from, to, products);
  }

  private void multiplyOne(double[] x, int from, int to, double[] product) {
    int[] start = a.start();
    int[] column = a.column();
    double[] value = a.value();
    for (int row = from; row < to; row++) {
      double sum = 0;
      // The exit test keeps the loop from being unrolled, which costs a short row more than it
      // saves.
      for (int k = start[row], end = start[row + 1]; k != end; k++) {
        sum += value[k] * x[column[k]];
      }
      product[row - from] = sum;
    }
  }

  private void multiplyGroup(double[][] x, int from, int to, double[][] products) {
    int[] start = a.start();
    int[] column = a.column();
    double[] value = a.value();
    double[] x0 = x[0];
    double[] x1 = x[1];
    double[] x2 = x[2];
    double[] x3 = x[3];
    double[] x4 = x[4];
    for (int row = from; row < to; row++) {
      double sum0 = 0;
      double sum1 = 0;
      double sum2 = 0;
      double sum3 = 0;
      double sum4 = 0;
      for (int k = start[row], end = start[row + 1]; k != end; k++) {
        double entry = value[k];
        int j = column[k];
        sum0 += entry * x0[j];
        sum1 += entry * x1[j];
        sum2 += entry * x2[j];
        sum3 += entry * x3[j];
        sum4 += entry * x4[j];
      }
      products[0][row - from] = sum0;
      products[1][row - from] = sum1;
      products[2][row - from] = sum2;
      products[3][row - from] = sum3;
      products[4][row - from] = sum4;
    }
  }

  private void multiplyWithSizes(double[] x, int from, int to, double[] product, double[] sizes) {
    int[] start = a.start();
    int[] column = a.column();
    double[] value = a.value();
    for (int row = from; row < to; row++) {
      double sum = 0;
      double size = 0;
      for (int k = start[row], end = start[row + 1]; k != end; k++) {
        double term = value[k] * x[column[k]];
        sum += term;
        size += Math.abs(term);
      }
      product[row - from] = sum;
      sizes[row - from] = size;
    }
  }

  private void multiplyComplex(double[] x, int from, int to, double[] product, double[] sizes) {
    int[] start = a.start();
    int[] column = a.column();
    double[] real = a.value();
    double[] imaginary = matrix.part(1).value();
    for (int row = from; row < to; row += 2) {
      double sumRe = 0;
      double sumIm = 0;
      double size = 0;
      for (int k = start[row / 2], end = start[row / 2 + 1]; k != end; k++) {
        int j = 2 * column[k];
        double re = real[k] * x[j] - imaginary[k] * x[j + 1];
        double im = real[k] * x[j + 1] + imaginary[k] * x[j];
        sumRe += re;
        sumIm += im;
        size += Math.abs(re) + Math.abs(im);
      }
      product[row - from] = sumRe;
      product[row - from + 1] = sumIm;
      sizes[row - from] = size;
      sizes[row - from + 1] = size;
    }
  }

  /** Turns a block of A x into the residual, and measures it. */
  private static Measures subtract(
      double[] b,
      double[] x,
      double[] block,
      int from,
      int to,
      double[] rowScales,
      double[] columnScales) {
    double residualSquares = 0;
    double givenSquares = 0;
    long plain = 0;
    long scaled = 0;
    for (int row = from; row < to; row++) {
      double residual = b[row] - block[row - from];
      block[row - from] = residual;
      residualSquares += residual * residual;
      givenSquares += b[row] * b[row];
      plain = Math.max(plain, Sizes.bits(residual));
      scaled = Math.max(scaled, Sizes.bits(residual * rowScales[row]));
    }
    Sizes residual = new Sizes(Double.longBitsToDouble(plain), Double.longBitsToDouble(scaled));
    return new Measures(
        residualSquares, givenSquares, residual, Sizes.of(x, columnScales, from, to));
  }

  private static void perturb(
      double[] residual, double[] sizes, int from, int to, double[] target) {
    for (int row = from; row < to; row++) {
      target[row] = residual[row - from] + ROUNDING * sizes[row - from] * Probe.noise(row);
    }
  }
}
