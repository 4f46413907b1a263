package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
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

  /** Returns zeros in the shape of the next level's modes, which has a node for each aggregate. */
  NearNullVectors onAggregates(int aggregates) {
    return new NearNullVectors(
        count, count, new double[Math.multiplyExact(aggregates, count * count)]);
  }
}
