package org.sparsetune.internal.eigen.block;

/** The dense products on one tile of some blocks, for one thread. */
interface TileKernels {
  /** Adds the dot product of column i of a and column j of b to {@code sums[j * a.count() + i]}. */
  void gram(Block a, Block b, int tile, double[] sums);

  /**
   * Sets column j of y to the sum of {@code weights[j * a.count() + i]} times column i of a, or
   * adds that to it. The blocks may overlap only if it does not add.
   */
  void combine(Block a, double[] weights, boolean adds, Block y, int tile);
}
