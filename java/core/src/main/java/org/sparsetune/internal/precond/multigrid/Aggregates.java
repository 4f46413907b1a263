package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.precond.sweep.BlockGraph;
import org.sparsetune.internal.precond.sweep.ColouredBlocks;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.runtime.Scratch;

/**
 * Groups a graph's nodes into the nodes of the next level (Vaněk, Mandel and Brezina, "Algebraic
 * multigrid by smoothed aggregation", 1996). Each node whose strong neighbours are all free starts
 * an aggregate with them. The others join the aggregate of the neighbour to which they are most
 * strongly coupled.
 */
final class Aggregates {
  /** Each node's aggregate, counted from 1, or 0 for none. */
  final int[] of;

  int count;

  private final CompressedRows graph;
  private final double[] diagonal;
  private final double[] root;
  private final double threshold;

  /** No two of one colour have a column in common, and so threads can start aggregates in them. */
  private final ColouredBlocks blocks;

  /**
   * How many aggregates each block has started. Until all are known, each block numbers its own
   * from its first row on.
   */
  private final int[] started;

  /** Takes the θ by which {@link Strength} calls an entry strong. */
  Aggregates(CompressedRows graph, Strength strength, double threshold, int threads) {
    this.graph = graph;
    this.threshold = threshold;
    diagonal = strength.diagonal;
    root = strength.rootOfLargest;
    Scratch<RowPanel> panels = new Scratch<>(threads, RowPanel::new);
    of = new int[graph.rows()];
    // Aggregates pack loosely where blocks meet. Thin blocks took 20 iterations for 14 in a plane.
    blocks = BlockGraph.thick(graph, threads).coloured(true);
    started = new int[blocks.count()];

    blocks.forwards((block, member) -> startIn(block, panels.of(member), false), threads);
    // A node whose only strong neighbours wait too needs a second round.
    for (int round = 0; round < 2; round++) {
      int[] known = of.clone();
      Partition.of(graph, threads)
          .run(RowPanel::new, (from, to, _, rows) -> join(from, to, rows, known));
    }
    blocks.forwards((block, member) -> startIn(block, panels.of(member), true), threads);
    closeGaps(threads);
  }

  private boolean isWaiting(int node) {
    return of[node] == 0 && root[node] > 0;
  }

  /** Reads rows from the first of some nodes that waits, or returns false if none does. */
  private boolean readWaiting(int from, int to, RowPanel rows) {
    while (from < to && !isWaiting(from)) {
      from++;
    }
    if (from < to) {
      rows.read(graph, from, to);
    }
    return from < to;
  }

  private void startIn(int block, RowPanel rows, boolean always) {
    int to = blocks.first(block + 1);
    for (int from = blocks.first(block);
        readWaiting(from, to, rows);
        from = rows.first + rows.rows) {
      startAll(rows, block, always);
    }
  }

  private void startAll(RowPanel rows, int block, boolean always) {
    for (int i = 0; i < rows.rows; i++) {
      if (isWaiting(rows.first + i) && (isFree(rows, i) || always)) {
        start(rows, i, blocks.first(block) + ++started[block]);
      }
    }
  }

  /** Returns -sign(a[i][i]) / (θ √m[i]) for a node i, which a loop over its row computes once. */
  private double factor(int node) {
    return Math.copySign(1 / (threshold * root[node]), -diagonal[node]);
  }

  private boolean isStrong(double factor, double value, int other) {
    return factor * value > root[other] && root[other] > 0;
  }

  private boolean isFree(RowPanel rows, int i) {
    double factor = factor(rows.first + i);
    boolean hasStrong = false;
    for (int k = rows.start[i]; k < rows.start[i + 1]; k++) {
      if (isStrong(factor, rows.values[k], rows.columns[k])) {
        if (of[rows.columns[k]] != 0) {
          return false;
        }
        hasStrong = true;
      }
    }
    return hasStrong;
  }

  private void start(RowPanel rows, int i, int aggregate) {
    double factor = factor(rows.first + i);
    for (int k = rows.start[i]; k < rows.start[i + 1]; k++) {
      if (isStrong(factor, rows.values[k], rows.columns[k]) && of[rows.columns[k]] == 0) {
        of[rows.columns[k]] = aggregate;
      }
    }
    of[rows.first + i] = aggregate;
  }

  private void join(int from, int to, RowPanel rows, int[] known) {
    for (; readWaiting(from, to, rows); from = rows.first + rows.rows) {
      joinAll(rows, known);
    }
  }

  private void joinAll(RowPanel rows, int[] known) {
    for (int i = 0; i < rows.rows; i++) {
      if (isWaiting(rows.first + i)) {
        of[rows.first + i] = strongestAggregate(rows, i, known);
      }
    }
  }

  private int strongestAggregate(RowPanel rows, int i, int[] known) {
    double factor = factor(rows.first + i);
    long least = Double.doubleToRawLongBits(root[rows.first + i]) | 0xFFFF_FFFFL;
    // A coupling's leading bits and its aggregate in one word, whose maximum needs no branch.
    long best = 0;
    for (int k = rows.start[i], end = rows.start[i + 1]; k < end; k++) {
      long coupling = Double.doubleToRawLongBits(factor * rows.values[k]) & (-1L << Integer.SIZE);
      int aggregate = known[rows.columns[k]];
      best = Math.max(best, (coupling | aggregate) & (-aggregate >> 31));
    }
    return best > least ? (int) best : 0;
  }

  /** Numbers the aggregates consecutively, in the order of the blocks that started them. */
  private void closeGaps(int threads) {
    int[] gapOfSlice = new int[Math.ceilDiv(of.length, SweepOrder.HEIGHT)];
    for (int block = 0; block < started.length; block++) {
      int first = blocks.first(block);
      int end = Math.ceilDiv(first + started[block], SweepOrder.HEIGHT);
      Arrays.fill(gapOfSlice, first / SweepOrder.HEIGHT, end, first - count);
      count += started[block];
    }
    new Passes(threads).forEach(of.length, (from, to) -> subtract(gapOfSlice, from, to));
  }

  private void subtract(int[] gapOfSlice, int from, int to) {
    for (int node = from; node < to; node++) {
      of[node] -= of[node] == 0 ? 0 : gapOfSlice[(of[node] - 1) / SweepOrder.HEIGHT];
    }
  }
}
