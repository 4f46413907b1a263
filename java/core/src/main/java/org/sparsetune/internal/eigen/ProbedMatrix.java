package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A symmetric matrix, scaled by a power of two so that no square overflows, and what one product
 * with random vectors shows of it.
 */
public final class ProbedMatrix {
  private static final int PROBES = 4;
  private static final int SAMPLED_ROWS = 1024;

  private final Blocks blocks;
  private final BlockOperator operator;
  private final double factor;

  /** About the norm of each scaled row. */
  private final double[] rowNorms;

  /** The norm that a tenth of the rows that are not zero fall short of. */
  private final double smallNorm;

  private final double largestNorm;
  private final double asymmetry;

  /** Probes an operator, which is then multiplied by a sign. */
  public ProbedMatrix(Blocks blocks, BlockOperator operator, int sign) {
    this.blocks = blocks;
    this.operator = operator;
    Block both = blocks.allocate(2 * PROBES);
    Block probes = both.head(PROBES);
    Block products = both.slice(PROBES, PROBES);
    new RandomVectors(blocks, -1).fill(probes);
    operator.multiply(1, probes, products);
    double[] norms = new double[blocks.rows()];
    blocks.read(
        products,
        (_, first, entries, length) -> {
          for (int i = 0; i < length; i++) {
            norms[first + i] = Math.max(norms[first + i], Math.abs(entries[i]));
          }
          return 0;
        });
    double largest = 0;
    for (double norm : norms) {
      largest = Math.max(largest, norm);
    }
    // An even exponent has an exact root, by which a mass scales the eigenvectors.
    double scale = Math.scalb(1.0, -Math.clamp(Math.getExponent(largest), -1000, 1000) & ~1);
    double squares = 0;
    for (int row = 0; row < norms.length; row++) {
      norms[row] *= scale;
      squares += norms[row] * norms[row];
    }
    rowNorms = norms;
    factor = sign * scale;
    largestNorm = largest * scale;
    smallNorm = lowDecile(norms);
    asymmetry = squares == 0 ? 0 : skew(blocks.gram(probes, products)) * scale / Math.sqrt(squares);
    blocks.free(both);
  }

  private static double skew(double[][] matrix) {
    double largest = 0;
    for (int j = 0; j < matrix.length; j++) {
      for (int i = 0; i < j; i++) {
        largest = Math.max(largest, Math.abs(matrix[i][j] - matrix[j][i]));
      }
    }
    return largest;
  }

  private static double lowDecile(double[] norms) {
    int step = norms.length / SAMPLED_ROWS | 1;
    double[] sample =
        IntStream.range(0, norms.length / step)
            .mapToDouble(i -> norms[i * step])
            .filter(norm -> norm > 0)
            .sorted()
            .toArray();
    return sample.length == 0 ? Arrays.stream(norms).max().orElse(0) : sample[sample.length / 10];
  }

  /** Returns what the given matrix is multiplied by. */
  public double factor() {
    return factor;
  }

  /** Returns a row whose product was not finite, or -1. */
  public int rowNotFinite() {
    return Double.isFinite(largestNorm)
        ? -1
        : IntStream.range(0, rowNorms.length)
            .filter(row -> !Double.isFinite(rowNorms[row]))
            .findFirst()
            .orElseThrow();
  }

  /** Returns about ‖A - Aᵀ‖ / ‖A‖ in the Frobenius norm. */
  public double asymmetry() {
    return asymmetry;
  }

  /** Returns how many times the largest row outweighs the small ones. */
  public double spread() {
    return largestNorm == 0 ? 1 : largestNorm / smallNorm;
  }

  /** Returns the norm of a small row, as scaled. */
  public double smallNorm() {
    return smallNorm;
  }

  /** Returns whether the matrix is in this machine's memory. */
  public boolean isLocal() {
    return operator instanceof PolynomialOperator;
  }

  /** Returns the degree of polynomial that would pay, or 1. */
  int usefulDegree() {
    return operator instanceof PolynomialOperator local ? local.usefulDegree() : 1;
  }

  void multiply(Chebyshev polynomial, Block x, Block y) {
    ((PolynomialOperator) operator).multiply(polynomial, factor, x, y);
  }

  void multiply(Block x, Block y) {
    operator.multiply(factor, x, y);
  }

  /**
   * Returns for each vector about the 2-norm of the terms a[i][j] x[j], to which the rounding of a
   * product is in proportion. The smallest rows count as small ones, since x itself is rounded.
   */
  double[] termSizes(Block x) {
    double[] squares =
        blocks.read(
            x,
            (_, first, entries, length) -> {
              double sum = 0;
              for (int i = 0; i < length; i++) {
                double term = Math.max(rowNorms[first + i], smallNorm) * entries[i];
                sum += term * term;
              }
              return sum;
            });
    return Arrays.stream(squares).map(Math::sqrt).toArray();
  }
}
