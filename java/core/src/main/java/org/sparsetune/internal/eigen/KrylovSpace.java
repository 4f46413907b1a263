package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.LanczosTuning.TUNING;

import java.util.Arrays;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;
import org.sparsetune.internal.order.Ints;

/**
 * The block Lanczos process with full reorthogonalisation, for an operator S that is symmetric in a
 * basis's inner product. The space V follows any locked vectors in that basis, and stays orthogonal
 * to them. A step multiplies the last block Q:
 *
 * <pre>
 *   V = [V, S Q]     made orthonormal
 *   H = Vᵀ S V       in which S Q has a share of the last three blocks only
 *   H y = θ y        the residual of V y is the new block times the end of y
 * </pre>
 */
final class KrylovSpace implements AutoCloseable {
  /** The operator S. */
  @FunctionalInterface
  interface Transform {
    /** Sets Y = S Q, and is also given the inner product's matrix times Q. */
    void multiply(Block q, Block weighted, Block y);
  }

  /** A tridiagonal H is solved in the time that so many rows of a full one take. */
  private static final int TRIDIAGONAL_DEPTH = 10;

  private final Blocks blocks;
  private final Basis basis;
  private final RandomVectors random;
  private final int locked;
  private final int width;
  private final int rank;
  private final double[][] projected;
  private final Block product;

  /** The vectors that have been multiplied, which are all but the last block. */
  private int size;

  /** The first vector that has a share in the next product. */
  private int firstCoupled;

  /** The multiplications spent on the basis since H was last solved. */
  private double work;

  /** Takes how many vectors it may hold beside those that the basis has now, which stay. */
  KrylovSpace(Problem problem, Basis basis, int width, int capacity) {
    this.basis = basis;
    this.width = width;
    blocks = problem.blocks();
    random = problem.random();
    rank = problem.rank();
    locked = basis.size();
    projected = new double[capacity][capacity];
    product = blocks.allocate(width);
  }

  /** Starts from the vectors that lie in the space's first places, and from random ones. */
  void begin(int offered) {
    basis.resize(locked);
    basis.extend(offered);
    basis.fill(Math.min(locked + width, rank), random);
    for (double[] column : projected) {
      Arrays.fill(column, 0);
    }
    size = 0;
    firstCoupled = 0;
  }

  int size() {
    return size;
  }

  private int lastWidth() {
    return basis.size() - locked - size;
  }

  /** Returns whether no vector is left outside it, so that its Ritz pairs are exact. */
  boolean isWhole() {
    return lastWidth() == 0;
  }

  boolean isFull() {
    return Math.min(basis.size() + width, rank) - locked > projected.length;
  }

  void expand(Transform step) {
    int count = lastWidth();
    int end = basis.size();
    Block w = product.head(count);
    step.multiply(
        basis.vectors().slice(end - count, count),
        basis.massProducts().slice(end - count, count),
        w);
    if (end + count < rank) {
      blocks.copy(w, basis.next(count));
      basis.extend(count, locked + firstCoupled);
    }
    basis.fill(Math.min(end + count, rank), random);
    int coupled = basis.size() - locked - firstCoupled;
    double[][] shares = blocks.gram(basis.massProducts().slice(locked + firstCoupled, coupled), w);
    DenseMatrices.requireFinite(shares);
    for (int j = 0; j < count; j++) {
      for (int i = 0; i < coupled; i++) {
        projected[size + j][firstCoupled + i] = shares[j][i];
        projected[firstCoupled + i][size + j] = shares[j][i];
      }
    }
    firstCoupled = size;
    size += count;
    work += (double) blocks.rows() * end * count;
  }

  /** Returns whether the steps since the last solve of H have cost enough to be worth another. */
  boolean isSolveDue(double workPerProduct) {
    work += workPerProduct * width;
    int depth = width == 1 ? Math.min(size, TRIDIAGONAL_DEPTH) : size;
    return isFull() || isWhole() || work > TUNING.solveCost() * size * size * depth;
  }

  /** Returns the Ritz pairs, of which the first few are resolved even far below the largest. */
  Spectrum solve(int resolved) {
    work = 0;
    return Spectrum.graded(projected, size, resolved);
  }

  /** Returns the residual of a Ritz vector with some end, as a combination of the last block. */
  private double[] residual(double[] end) {
    double[] shares = new double[lastWidth()];
    for (int i = 0; i < shares.length; i++) {
      for (int k = firstCoupled; k < size; k++) {
        shares[i] += projected[size + i][k] * end[end.length - size + k];
      }
    }
    return shares;
  }

  double[] residualNorms(Spectrum ritz) {
    double[][] ends = ritz.ends(Math.min(size, width));
    double[] norms = new double[size];
    for (int j = 0; j < size; j++) {
      double[] shares = residual(ends[j]);
      norms[j] = Math.sqrt(DenseMatrices.dot(shares, shares));
    }
    return norms;
  }

  /** Returns the combination that is S V y / θ, which is a step nearer an eigenvector than V y. */
  double[] advanced(double theta, double[] y) {
    double[] shares = residual(y);
    double[] longer = Arrays.copyOf(y, size + shares.length);
    for (int i = 0; i < shares.length; i++) {
      longer[size + i] = shares[i] / theta;
    }
    return longer;
  }

  /**
   * Keeps the lowest Ritz pairs and the last block (Wu and Simon's thick restart), and returns
   * them.
   */
  Spectrum shrink(Spectrum ritz, int keep) {
    double[][] y = ritz.vectors(Ints.ascending(keep));
    double[][] q = new double[keep + lastWidth()][size + lastWidth()];
    for (int j = 0; j < q.length; j++) {
      if (j < keep) {
        System.arraycopy(y[j], 0, q[j], 0, size);
      } else {
        q[j][size + j - keep] = 1;
      }
    }
    basis.rotate(locked, q);
    for (int j = 0; j < projected.length; j++) {
      Arrays.fill(projected[j], 0);
      projected[j][j] = j < keep ? ritz.values[j] : 0;
    }
    size = keep;
    firstCoupled = 0;
    return ritz.leading(keep, keep);
  }

  /** Ends the space, and leaves some combinations of its vectors in its first places. */
  Block finish(double[][] combinations) {
    return basis.finish(locked, combinations);
  }

  @Override
  public void close() {
    blocks.free(product);
  }
}
