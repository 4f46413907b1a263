package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SlicedMatrix;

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
        .run(
            (from, to, _) -> {
              for (int node = from; node < to; node++) {
                if (isScalar()) {
                  coarse[node] = scalarMass(node, mass);
                } else {
                  addBlockMasses(node, mass, coarse);
                }
              }
            });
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

  /** Encodes P between the scaled vectors of two levels. */
  SlicedMatrix encode(Scales fine, Scales coarse, Arithmetic arithmetic) {
    return SlicedMatrix.of(
        fine.order(),
        (row, rows) ->
            appendRow(row, 1 / fine.columns()[fine.order().places.newOf(row)], coarse, rows),
        entries(),
        arithmetic);
  }

  /** Encodes its transpose in the same way. */
  SlicedMatrix encodeTransposed(Scales fine, Scales coarse, Arithmetic arithmetic) {
    return SlicedMatrix.of(
        coarse.order(),
        (column, rows) ->
            appendColumn(column, coarse.rows()[coarse.order().places.newOf(column)], fine, rows),
        entries(),
        arithmetic);
  }

  private long entries() {
    return (long) weights.members.slots.length * blockSize * modes;
  }

  private void appendRow(int row, double factor, Scales coarse, RowPanel rows) {
    int size = rows.addRow(weights.slots * modes);
    int[] place = coarse.order().places.newIndices();
    double[] scale = coarse.columns();
    if (isScalar()) {
      for (int slot = row * weights.slots, end = slot + weights.slots; slot < end; slot++) {
        int at = place[weights.aggregate[slot]];
        size = put(rows, size, at, values[slot], factor * scale[at]);
      }
    } else {
      int node = row / blockSize;
      for (int slot = node * weights.slots, end = slot + weights.slots; slot < end; slot++) {
        for (int mode = 0; mode < modes; mode++) {
          int at = place[weights.aggregate[slot] * modes + mode];
          size =
              put(
                  rows,
                  size,
                  at,
                  values[at(slot, row - node * blockSize) + mode],
                  factor * scale[at]);
        }
      }
    }
    rows.start[rows.rows] = size;
  }

  private void appendColumn(int column, double factor, Scales fine, RowPanel rows) {
    int aggregate = column / modes;
    int mode = column % modes;
    int size =
        rows.addRow(
            (weights.members.start[aggregate + 1] - weights.members.start[aggregate]) * blockSize);
    for (int row = 0; row < blockSize; row++) {
      for (int k = weights.members.start[aggregate], end = weights.members.start[aggregate + 1];
          k < end;
          k++) {
        int slot = weights.members.slots[k];
        int place = fine.order().places.newOf(weights.node(slot) * blockSize + row);
        size = put(rows, size, place, values[at(slot, row) + mode], factor / fine.rows()[place]);
      }
    }
    rows.start[rows.rows] = size;
  }

  /** Writes an entry, and returns the index of the next, which is the same if the entry is zero. */
  private static int put(RowPanel rows, int index, int column, float value, double factor) {
    rows.columns[index] = column;
    rows.values[index] = factor * value;
    return index + (-(Float.floatToRawIntBits(value) & Integer.MAX_VALUE) >>> 31);
  }
}
