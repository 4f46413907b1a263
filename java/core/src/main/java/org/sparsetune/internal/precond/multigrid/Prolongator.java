package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.matrix.Partition;

/**
 * The matrix P that carries a coarse level's vectors to the fine level. A fine node has {@code
 * blockSize} rows, an aggregate has {@code modes} columns, and each slot of the weights stands for
 * such a block.
 *
 * @param values for each slot its block, row by row, with each row padded to the stride
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
record Prolongator(Weights weights, int blockSize, int modes, int stride, float[] values) {
  /** Blocks are worked on this many columns at a time. */
  static final int UNROLL = 6;

  static Prolongator scalar(Weights weights) {
    return new Prolongator(weights, 1, 1, 1, weights.weight);
  }

  static int strideFor(int modes) {
    return Math.ceilDiv(modes, UNROLL) * UNROLL;
  }

  boolean isScalar() {
    return stride == 1;
  }

  int cols() {
    return weights.aggregates * modes;
  }

  /** Returns where a row of a slot's block starts. */
  int at(int slot, int row) {
    return (slot * blockSize + row) * stride;
  }

  /**
   * Returns for each column the sum of its squared entries, each times its row's mass and over its
   * weight. With one unknown a node, the aggregates thus share out the nodes' masses.
   */
  double[] coarseMass(double[] mass, int threads) {
    double[] coarse = new double[cols()];
    new Partition(weights.aggregates, node -> weights.members.start[node], threads)
        .each(
            isScalar()
                ? node -> coarse[node] = scalarMass(node, mass)
                : node -> addBlockMasses(node, mass, coarse));
    return coarse;
  }

  private double scalarMass(int aggregate, double[] mass) {
    double sum = 0;
    for (int k = weights.members.start[aggregate]; k < weights.members.start[aggregate + 1]; k++) {
      int slot = weights.members.slots[k];
      sum += values[slot] * mass[weights.node(slot)];
    }
    return sum;
  }

  private void addBlockMasses(int aggregate, double[] mass, double[] coarse) {
    for (int k = weights.members.start[aggregate]; k < weights.members.start[aggregate + 1]; k++) {
      int slot = weights.members.slots[k];
      for (int row = 0; row < blockSize; row++) {
        double factor = mass[weights.node(slot) * blockSize + row] / weights.weight[slot];
        for (int mode = 0, at = at(slot, row); mode < modes; mode++, at++) {
          coarse[aggregate * modes + mode] += factor * values[at] * values[at];
        }
      }
    }
  }
}
