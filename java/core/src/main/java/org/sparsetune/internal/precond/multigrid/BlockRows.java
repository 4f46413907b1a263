package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/** The rows of Pᵀ A P where P has blocks. A's own blocks need not be full. */
final class BlockRows implements RowCollector.Maker {
  private final RowCells a;
  private final Prolongator p;
  private final Weights weights;
  private final int stride;

  /** For each column of Pᵀ A, an entry for each mode. */
  private final DenseBlocks partial;

  /** For each aggregate, its block of the result. */
  private final DenseBlocks coarse;

  /** Blocks of one size, packed in the order in which their indices first came. */
  private static final class DenseBlocks {
    final int blockSize;
    final RowSums ranks = new RowSums();
    double[] sums = {};

    DenseBlocks(int blockSize) {
      this.blockSize = blockSize;
    }

    /** Returns where an index's block starts. It may replace the sums' array. */
    int claim(int index) {
      int at = ranks.rank(index) * blockSize;
      if (at == sums.length) {
        sums = Arrays.copyOf(sums, Math.multiplyExact(2 * ranks.size, blockSize));
      }
      return at;
    }

    void clear() {
      Arrays.fill(sums, 0, ranks.size * blockSize, 0);
      for (int i = 0; i < ranks.size; i++) {
        ranks.take(i);
      }
    }
  }

  BlockRows(CompressedRows matrix, Prolongator p) {
    a = new RowCells(matrix);
    this.p = p;
    weights = p.weights();
    stride = p.stride();
    partial = new DenseBlocks(stride);
    coarse = new DenseBlocks(p.modes() * stride);
  }

  @Override
  public void append(int node, RowPanel panel) {
    partial.ranks.begin(Galerkin.mostColumns(a, weights, p.blockSize(), node));
    for (int k = weights.members.start[node]; k < weights.members.start[node + 1]; k++) {
      addRows(weights.members.slots[k]);
    }
    coarse.ranks.begin(Math.min(weights.aggregates, (long) partial.ranks.size * weights.slots));
    for (int i = 0; i < partial.ranks.size; i++) {
      multiply(partial.ranks.index(i), i * stride);
    }
    for (int mode = 0; mode < p.modes(); mode++) {
      write(mode, panel);
    }
    partial.clear();
    coarse.clear();
  }

  private void addRows(int slot) {
    for (int row = 0; row < p.blockSize(); row++) {
      for (int mode = 0; mode < stride; mode += Prolongator.UNROLL) {
        addRow(weights.node(slot) * p.blockSize() + row, p.at(slot, row), mode);
      }
    }
  }

  private void write(int mode, RowPanel panel) {
    int at = panel.addRow(coarse.ranks.size * p.modes());
    for (int i = 0; i < coarse.ranks.size; i++) {
      for (int other = 0; other < p.modes(); other++) {
        panel.columns[at] = coarse.ranks.index(i) * p.modes() + other;
        panel.values[at++] = coarse.sums[i * coarse.blockSize + mode * stride + other];
      }
    }
  }

  /** Adds a row of A, times each of six entries in a row of P. */
  private void addRow(int row, int from, int mode) {
    float[] values = p.values();
    double p0 = values[from + mode];
    double p1 = values[from + mode + 1];
    double p2 = values[from + mode + 2];
    double p3 = values[from + mode + 3];
    double p4 = values[from + mode + 4];
    double p5 = values[from + mode + 5];
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
      int at = partial.claim(a.column(k)) + mode;
      addSix(partial.sums, at, a.value(k), p0, p1, p2, p3, p4, p5);
    }
  }

  /** Adds a column of Pᵀ A, whose entries start at an index, times that row of P. */
  private void multiply(int row, int from) {
    int node = row / p.blockSize();
    int end = (node + 1) * weights.slots;
    for (int slot = node * weights.slots; slot < end && weights.weight[slot] > 0; slot++) {
      int block = coarse.claim(weights.aggregate[slot]);
      for (int mode = 0; mode < stride; mode += Prolongator.UNROLL) {
        addOuterProduct(from, p.at(slot, row - node * p.blockSize()) + mode, block + mode);
      }
    }
  }

  private void addOuterProduct(int column, int row, int block) {
    float[] values = p.values();
    double p0 = values[row];
    double p1 = values[row + 1];
    double p2 = values[row + 2];
    double p3 = values[row + 3];
    double p4 = values[row + 4];
    double p5 = values[row + 5];
    int mode = 0;
    do {
      addSix(coarse.sums, block, partial.sums[column + mode], p0, p1, p2, p3, p4, p5);
      block += stride;
    } while (++mode < p.modes());
  }

  /** The JIT compiler would not keep a loop's six factors in registers. */
  private static void addSix(
      double[] sums,
      int at,
      double factor,
      double p0,
      double p1,
      double p2,
      double p3,
      double p4,
      double p5) {
    sums[at] += factor * p0;
    sums[at + 1] += factor * p1;
    sums[at + 2] += factor * p2;
    sums[at + 3] += factor * p3;
    sums[at + 4] += factor * p4;
    sums[at + 5] += factor * p5;
  }
}
