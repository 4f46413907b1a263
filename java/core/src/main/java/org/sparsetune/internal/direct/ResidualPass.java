package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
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

  /**
   * So many vectors share the reading of a row, and its mispredicted end. Without that, 24 solves
   * took 1.1 to 1.5 times as long on an AMD Zen 4.
   */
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

  /** Writes each residual to any perturbed vector, with random errors as large as its rounding. */
  Measures[] measure(
      double[][] b,
      double[][] x,
      double[] rowScales,
      double[] columnScales,
      double @Nullable [][] perturbed) {
    int vectors = b.length;
    boolean sharesRows = perturbed == null && matrix.planes() == 1;
    Measures[][] parts = new Measures[Math.ceilDiv(rows, BLOCK_ROWS)][vectors];
    Workers.run(
        (block, member) -> {
          int from = block * BLOCK_ROWS;
          int to = from + Math.min(BLOCK_ROWS, rows - from);
          double[][] own = blocks[member];
          for (int first = 0, count; first < vectors; first += count) {
            count = sharesRows && vectors - first > 2 ? Math.min(GROUP, vectors - first) : 1;
            multiply(x, first, count, from, to, own);
            for (int k = first; k < first + count; k++) {
              parts[block][k] =
                  subtract(b[k], x[k], own[k - first], from, to, rowScales, columnScales);
            }
            if (perturbed != null) {
              perturb(own[0], own[GROUP], from, to, perturbed[first]);
            }
          }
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

  /** Sets the first blocks to some products, and for a single one the last to its terms' sizes. */
  private void multiply(double[][] x, int first, int count, int from, int to, double[][] blocks) {
    if (count > 1) {
      double[][] group = new double[GROUP][];
      Arrays.setAll(group, k -> x[first + Math.min(k, count - 1)]);
      multiplyGroup(group, from, to, blocks);
    } else if (matrix.planes() == 2) {
      multiplyComplex(x[first], from, to, blocks[0], blocks[GROUP]);
    } else {
      multiplyWithSizes(x[first], from, to, blocks[0], blocks[GROUP]);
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
      // The exit test keeps the loop from being unrolled, which a short row does not repay.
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
      plain = Math.max(plain, Vectors.sizeBits(residual));
      scaled = Math.max(scaled, Vectors.sizeBits(residual * rowScales[row]));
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
