package org.sparsetune.internal.eigen;

import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Resources;

/** The left or the right singular vectors, of which the first are locked, and the way to them. */
final class SingularSide implements AutoCloseable {
  private static final double ORTHONORMAL = 64 * Math.ulp(1.0);

  final Blocks blocks;
  final Block vectors;
  private int locked;

  SingularSide(int rows, int count, Resources resources) {
    blocks = new Blocks(rows, resources);
    vectors = blocks.allocate(count);
  }

  /** Returns the vectors that are still sought. */
  Block open() {
    return vectors.slice(locked, vectors.count() - locked);
  }

  void lock(int more) {
    locked += more;
  }

  /**
   * Returns a product from another side to this one, between projections off the locked vectors.
   */
  BlockOperator deflated(SingularSide from, BlockOperator product) {
    if (locked == 0) {
      return product;
    }
    return (factor, x, y) -> {
      Block projected = from.blocks.allocate(x.count());
      from.blocks.copy(x, projected);
      from.project(projected);
      product.multiply(factor, projected, y);
      from.blocks.free(projected);
      project(y);
    };
  }

  /** The second pass removes the rounding of the first, which a large value would magnify. */
  private void project(Block x) {
    for (int pass = 0; pass < 2; pass++) {
      blocks.subtract(vectors.head(locked), blocks.gram(vectors.head(locked), x), x);
    }
  }

  /** Runs Gram-Schmidt on the open vectors in order, and replaces any that adds nothing. */
  void orthonormalise(long seed) {
    double[][] gram = blocks.gram(vectors, vectors);
    DenseMatrices.requireFinite(gram);
    boolean isOrthogonal = true;
    double[] factors = new double[gram.length - locked];
    for (int j = locked; j < gram.length; j++) {
      for (int i = 0; i < j; i++) {
        isOrthogonal &= Math.abs(gram[j][i]) <= ORTHONORMAL * Math.sqrt(gram[i][i] * gram[j][j]);
      }
      isOrthogonal &= gram[j][j] > ORTHONORMAL * ORTHONORMAL * gram[locked][locked];
      factors[j - locked] = 1 / Math.sqrt(gram[j][j]);
    }
    if (isOrthogonal) {
      blocks.multiply(open(), DenseMatrices.diagonal(factors), open());
      return;
    }
    RandomVectors random = new RandomVectors(blocks, seed);
    try (Basis basis = new Basis(blocks, null, gram.length)) {
      for (int j = 0; j < gram.length; j++) {
        blocks.copy(vectors.slice(j, 1), basis.next(1));
        basis.extend(1);
        basis.fill(j + 1, random);
      }
      blocks.copy(basis.vectors().slice(locked, factors.length), open());
    }
  }

  @Override
  public void close() {
    blocks.close();
  }
}
