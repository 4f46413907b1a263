package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.order.Permutation;

/**
 * Vectors that a matrix takes to almost zero, such as a solid's rigid motions. No smoother damps
 * them, so each coarse level must be able to represent them.
 *
 * @param blockSize how many consecutive unknowns form a node
 * @param angles how many of those, at its end, are angles, as in beams and shells
 * @param count the number of vectors
 * @param entries for each row its entry in each vector, or none for the constant on single unknowns
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
public record NearNullVectors(int blockSize, int angles, int count, double[] entries) {
  public static final NearNullVectors CONSTANT = new NearNullVectors(1, 1, new double[0]);

  /** A mode of which less than this is left in its squared norm depends on those before it. */
  private static final double DEPENDENT = 1e-12;

  /** A prolongator, and the modes that it takes to these. */
  record Coarsened(Prolongator prolongator, NearNullVectors modes) {}

  public NearNullVectors(int blockSize, int count, double[] entries) {
    this(blockSize, 0, count, entries);
  }

  /** Returns one vector for each of a node's unknowns, which is 1 there in every node. */
  public static NearNullVectors translations(int rows, int blockSize) {
    if (blockSize == 1) {
      return CONSTANT;
    }
    double[] entries = new double[Math.multiplyExact(rows, blockSize)];
    for (int row = 0; row < rows; row++) {
      entries[row * blockSize + row % blockSize] = 1;
    }
    return new NearNullVectors(blockSize, blockSize, entries);
  }

  /** Returns these, or if they are only translations of a frame of beams, its rigid motions. */
  public NearNullVectors completedFrom(Csr matrix) {
    Beams beams = new Beams(matrix);
    return beams.isFrame() && Arrays.equals(entries, translations(matrix.rows(), blockSize).entries)
        ? beams.rigidMotions()
        : this;
  }

  public boolean fits(int rows) {
    return isConstant() || entries.length == (long) rows * count;
  }

  public boolean isConstant() {
    return entries.length == 0;
  }

  /** Returns the modes in another numbering. */
  public NearNullVectors permuted(Permutation order) {
    if (order.isIdentity()) {
      return this;
    }
    double[] moved = new double[entries.length];
    for (int row = 0; row < entries.length / count; row++) {
      System.arraycopy(entries, order.oldOf(row) * count, moved, row * count, count);
    }
    return new NearNullVectors(blockSize, angles, count, moved);
  }

  /**
   * Blends the modes B by weights w. Over the nodes of each aggregate J they are made orthonormal,
   * as B = Q R. The block of P for node i is then w[i][J] Q[i], and the R's are the coarse modes.
   */
  Coarsened coarsen(Weights weights, int threads) {
    if (isConstant()) {
      return new Coarsened(Prolongator.scalar(weights), this);
    }
    int stride = Prolongator.strideFor(count);
    Prolongator p =
        new Prolongator(
            weights,
            blockSize,
            count,
            stride,
            new float[weights.weight.length * blockSize * stride]);
    double[] coarse = new double[p.cols() * count];
    new Partition(
            weights.aggregates,
            node -> (long) weights.members.start[node] * blockSize * count,
            threads)
        .run(
            (from, to, _) -> {
              for (int node = from; node < to; node++) {
                double[] r = factorise(gram(weights, node));
                System.arraycopy(r, 0, coarse, node * r.length, r.length);
                writeBlocks(p, node, r);
              }
            });
    return new Coarsened(p, new NearNullVectors(count, count, coarse));
  }

  /** Returns the upper triangle of Bᵀ diag(w) B over an aggregate's nodes. */
  private double[] gram(Weights weights, int node) {
    double[] gram = new double[count * count];
    for (int k = weights.members.start[node]; k < weights.members.start[node + 1]; k++) {
      int slot = weights.members.slots[k];
      for (int row = 0, at = weights.node(slot) * blockSize * count;
          row < blockSize;
          row++, at += count) {
        for (int i = 0; i < count; i++) {
          double factor = weights.weight[slot] * entries[at + i];
          for (int j = i; j < count && factor != 0; j++) {
            gram[i * count + j] += factor * entries[at + j];
          }
        }
      }
    }
    return gram;
  }

  /**
   * Overwrites such a triangle with its Cholesky factor, in which a dependent mode's row is zero.
   * The pivoting of {@link DenseSolve} would not give the triangle R.
   */
  private double[] factorise(double[] r) {
    for (int i = 0; i < count; i++) {
      double squaredNorm = r[i * count + i];
      for (int k = 0; k < i; k++) {
        for (int j = i; j < count; j++) {
          r[i * count + j] -= r[k * count + i] * r[k * count + j];
        }
      }
      double pivot = r[i * count + i];
      double scale = pivot > DEPENDENT * squaredNorm ? 1 / Math.sqrt(pivot) : 0;
      for (int j = i; j < count; j++) {
        r[i * count + j] *= scale;
      }
    }
    return r;
  }

  private void writeBlocks(Prolongator p, int node, double[] r) {
    Weights weights = p.weights();
    double[] q = new double[count];
    double[] inverse = new double[count];
    Arrays.setAll(inverse, i -> r[i * count + i] > 0 ? 1 / r[i * count + i] : 0);
    for (int k = weights.members.start[node]; k < weights.members.start[node + 1]; k++) {
      int slot = weights.members.slots[k];
      for (int row = 0, at = weights.node(slot) * blockSize * count;
          row < blockSize;
          row++, at += count) {
        for (int j = 0; j < count; j++) {
          double rest = entries[at + j];
          for (int i = 0; i < j; i++) {
            rest -= q[i] * r[i * count + j];
          }
          q[j] = rest * inverse[j];
          p.values()[p.at(slot, row) + j] = (float) (weights.weight[slot] * q[j]);
        }
      }
    }
  }
}
