package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.algebra.Accumulator;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;

/** The rows of Pᵀ A P where P has blocks. A's own blocks need not be full. */
final class BlockRows implements RowCollector.Maker {
  private final MemberRows members;
  private final Prolongator p;
  private final Weights weights;
  private final int stride;

  /** For each column of Pᵀ A, an entry for each mode. */
  private final DenseBlocks partial;

  /** For each aggregate, its block of the result. */
  private final DenseBlocks coarse;

  /** Where each entry of the row in hand has its sums in Pᵀ A. */
  private int[] places = {};

  /** Blocks of one size, packed in the order in which their indices first came. */
  private static final class DenseBlocks {
    final int blockSize;
    final Accumulator ranks = new Accumulator();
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
    members = new MemberRows(matrix, p.weights(), p.blockSize());
    this.p = p;
    weights = p.weights();
    stride = p.stride();
    partial = new DenseBlocks(stride);
    coarse = new DenseBlocks(p.modes() * stride);
  }

  @Override
  public void append(int node, RowPanel panel) {
    partial.ranks.begin(0);
    for (members.begin(node); members.next(); ) {
      addRows(members.panel);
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

  private void addRows(RowPanel rows) {
    for (int i = 0; i < rows.rows; i++) {
      // The rows of a node mostly have the same columns.
      int[] start = rows.start;
      if (i == 0
          || !Arrays.equals(
              rows.columns, start[i - 1], start[i], rows.columns, start[i], start[i + 1])) {
        findPlaces(rows, i);
      }
      for (int mode = 0; mode < stride; mode += Prolongator.UNROLL) {
        addRow(rows, i, p.at(members.slot(i), members.unknown(i)), mode);
      }
    }
  }

  private void findPlaces(RowPanel rows, int i) {
    partial.ranks.reserve(rows.length(i));
    if (places.length < rows.length(i)) {
      places = new int[rows.columns.length];
    }
    for (int k = 0, first = rows.start[i], length = rows.length(i); k < length; k++) {
      places[k] = partial.claim(rows.columns[first + k]);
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
  private void addRow(RowPanel rows, int i, int from, int mode) {
    float[] values = p.values();
    double p0 = values[from + mode];
    double p1 = values[from + mode + 1];
    double p2 = values[from + mode + 2];
    double p3 = values[from + mode + 3];
    double p4 = values[from + mode + 4];
    double p5 = values[from + mode + 5];
    for (int k = 0, first = rows.start[i], length = rows.length(i); k < length; k++) {
      addSix(partial.sums, places[k] + mode, rows.values[first + k], p0, p1, p2, p3, p4, p5);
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
