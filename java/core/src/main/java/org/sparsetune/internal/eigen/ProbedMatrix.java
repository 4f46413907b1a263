package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;

/**
 * A matrix, scaled by a power of two so that no square overflows, and what one product with random
 * vectors shows of it.
 */
final class ProbedMatrix {
  /** The rounding of a row that outweighs another so many times may hide what that one holds. */
  static final double MAX_SPREAD = 1e6;

  /** An operator may be this inexact, as when it is an inner solve or works in floats. */
  static final double MAX_ASYMMETRY = 1e-5;

  /** A penalty's diagonal entry outweighs the rest of its row so many times. */
  private static final double DOMINANT = 1e3;

  /** Among fewer rows, a few heavy links would pass for the usual. */
  private static final int MIN_ROWS_FOR_USUAL = 32;

  private static final int PROBES = 4;

  /** About the norm of each scaled row. */
  final double[] rowNorms;

  /** The least of them that is not zero, or that matters. Values far below it count as zero. */
  double lightest;

  final double heaviest;

  /** About ‖A - Aᵀ‖ / ‖A‖ in the Frobenius norm, for a square matrix. */
  final double asymmetry;

  /** The rows of a badly scaled square matrix that hold little but a positive diagonal entry. */
  final BitSet dominantRows = new BitSet();

  private final double[] termWeights;
  private final boolean spansManyOrders;
  private double heaviestCoupled;

  private final Blocks blocks;
  private final BlockOperator operator;
  private final double factor;

  /** Probes an operator, which is then multiplied by a sign. */
  ProbedMatrix(Blocks from, Blocks to, BlockOperator operator, int sign) {
    blocks = to;
    this.operator = operator;
    Block probes = from.allocate(PROBES);
    Block products = to.allocate(PROBES);
    new RandomVectors(from, -1).fill(probes);
    operator.multiply(1, probes, products);
    double[] norms = new double[to.rows()];
    to.read(
        products,
        (_, first, entries, length) -> {
          for (int i = 0; i < length; i++) {
            norms[first + i] = Math.max(norms[first + i], Math.abs(entries[i]));
          }
          return 0;
        });
    double largest = Vectors.largest(norms);
    // An even exponent has an exact root, by which a mass scales the eigenvectors.
    double scale =
        largest == 0
            ? 1
            : Math.scalb(1.0, -Math.clamp(Math.getExponent(largest), -1000, 1000) & ~1);
    Vectors.scale(scale, norms);
    double squares = Passes.dot(norms, norms, 0, norms.length);
    rowNorms = norms;
    factor = sign * scale;
    heaviest = largest * scale;
    lightest = leastPositive(norms, heaviest);
    termWeights = norms.clone();
    raise(termWeights, lightest);
    spansManyOrders = isBadlyScaled();
    boolean isSquare = from.equals(to) && squares > 0;
    asymmetry = isSquare ? skew(to.gram(probes, products)) * scale / Math.sqrt(squares) : 0;
    if (isSquare && isBadlyScaled()) {
      findDominantRows(to.toArrays(probes), to.toArrays(products));
    } else {
      heaviestCoupled = heaviest;
    }
    from.free(probes);
    to.free(products);
  }

  private static double leastPositive(double[] sizes, double largest) {
    double least = largest;
    for (double size : sizes) {
      least = size > 0 && size < least ? size : least;
    }
    return least;
  }

  private static void raise(double[] sizes, double least) {
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = Math.max(sizes[i], least);
    }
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

  /** In such a row, each product is the same multiple of its probe. */
  private void findDominantRows(double[][] probes, double[][] products) {
    for (int row = 0; row < rowNorms.length; row++) {
      double cross = 0;
      double squares = 0;
      for (int j = 0; j < PROBES; j++) {
        cross += probes[j][row] * (factor * products[j][row]);
        squares += probes[j][row] * probes[j][row];
      }
      double rest = 0;
      for (int j = 0; j < PROBES; j++) {
        rest += Math.abs(factor * products[j][row] - cross / squares * probes[j][row]);
      }
      if (DOMINANT * rest > rowNorms[row]) {
        heaviestCoupled = Math.max(heaviestCoupled, rowNorms[row]);
      } else {
        dominantRows.set(row, cross > 0);
      }
    }
  }

  /** Returns what the given matrix is multiplied by. */
  double factor() {
    return factor;
  }

  /** Returns whether every product was finite. */
  boolean isFinite() {
    return Double.isFinite(heaviest);
  }

  boolean isBadlyScaled() {
    return heaviest > MAX_SPREAD * lightest;
  }

  /** Returns whether it is badly scaled with all its rows, even those that are disregarded. */
  boolean spansManyOrders() {
    return spansManyOrders;
  }

  /**
   * Lets the usual row say what counts as zero. In a graph, weak edges give values that lie under
   * the rounding of its zero, and cannot be told from that.
   *
   * @param usualRow that of a larger graph of which this is a part, or 0
   */
  void disregardLightRows(double usualRow) {
    boolean hasMedian = usualRow == 0 && rowNorms.length >= MIN_ROWS_FOR_USUAL;
    lightest = Math.clamp(hasMedian ? median(rowNorms) : usualRow, lightest, heaviest);
    raise(termWeights, lightest);
  }

  /**
   * Returns the lower median of the sizes that are neither zero nor infinite, rounded down to a
   * power of two; or else 1.
   */
  static double median(double[] sizes) {
    int[] exponents = new int[sizes.length];
    int count = 0;
    for (double size : sizes) {
      exponents[count] = Math.getExponent(size);
      count += size > 0 && size < Double.POSITIVE_INFINITY ? 1 : 0;
    }
    Arrays.sort(exponents, 0, count);
    return count == 0 ? 1 : Math.scalb(1.0, exponents[(count - 1) / 2]);
  }

  /** Returns the norm of the heaviest row whose entries could cancel, as a penalty cannot. */
  double heaviestCoupled() {
    return heaviestCoupled;
  }

  /** Returns each row's norm over that of the same row of a mass. */
  double[] ratiosOver(@Nullable ProbedMatrix mass) {
    double[] ratios = rowNorms.clone();
    for (int row = 0; mass != null && row < ratios.length; row++) {
      ratios[row] /= mass.rowNorms[row];
    }
    return ratios;
  }

  /** Returns the least such ratio that matters, or 1 if there is none. */
  double lightestOver(@Nullable ProbedMatrix mass) {
    double least = mass == null && lightest > 0 ? lightest : Double.POSITIVE_INFINITY;
    for (int row = 0; mass != null && row < rowNorms.length; row++) {
      if (rowNorms[row] > 0) {
        least = Math.min(least, Math.max(rowNorms[row], lightest) / mass.rowNorms[row]);
      }
    }
    return Double.isFinite(least) ? least : 1;
  }

  /** Returns the product if the matrix is in this machine's memory. */
  @Nullable BlockProduct stored() {
    return operator instanceof BlockProduct product && product.isStored() ? product : null;
  }

  void multiply(Block x, Block y) {
    operator.multiply(factor, x, y);
  }

  /**
   * Returns for each vector about the 2-norm of the terms a[i][j] x[j], to which the rounding of a
   * product is in proportion. An empty row counts as the lightest, since x itself is rounded.
   */
  double[] termSizes(Block x) {
    return blocks.norms(x, termWeights);
  }
}
