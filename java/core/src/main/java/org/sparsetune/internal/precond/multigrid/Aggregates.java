package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowVisitor;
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

    this.threshold = threshold;
    diagonal = strength.diagonal;
    root = strength.rootOfLargest;

    of = new int[graph.rows()];
    // Aggregates pack loosely where blocks meet. Thin blocks took 20 iterations for 14 in a plane.
    blocks = BlockGraph.thick(graph, 2, threads).coloured(true);
    started = new int[blocks.count()];

    start(graph, false, threads);
    // A node whose only strong neighbours wait too needs a second round.
    int[] known = new int[of.length];
    for (int round = 0; round < 2; round++) {
      System.arraycopy(of, 0, known, 0, known.length);
      Partition.of(graph, threads).visit(graph, () -> new Joiner(known));
    }
    start(graph, true, threads);
    closeGaps(threads);
  }

  private void start(CompressedRows graph, boolean always, int threads) {
    Scratch<Starter> starters = new Scratch<>(threads, () -> new Starter(always));
    blocks.forwards(
        (block, member) -> {
          Starter starter = starters.of(member);
          starter.last = blocks.first(block) + started[block];
          starter.visitRows(graph, blocks.first(block), blocks.first(block + 1));
          started[block] = starter.last - blocks.first(block);
        },
        threads);
  }

  /** Visits the nodes that still wait for an aggregate. */
  private abstract class WaitingVisitor extends RowVisitor {
    final boolean isWaiting(int node) {
      return of[node] == 0 && root[node] > 0;
    }

    @Override
    protected final int skip(int from, int to) {
      while (from < to && !isWaiting(from)) {
        from++;
      }
      return from;
    }

    /** Returns -sign(a[i][i]) / (θ √m[i]) for a node i. */
    final double factor(int node) {
      return Math.copySign(1 / (threshold * root[node]), -diagonal[node]);
    }
  }

  private final class Starter extends WaitingVisitor {
    /** The number of the block's latest aggregate. */
    int last;

    /** Whether a node starts one even if its neighbours are taken. */
    private final boolean always;

    Starter(boolean always) {
      this.always = always;
    }

    @Override
    public void visit(int i) {
      int node = panel.first + i;
      if (!isWaiting(node)) {
        return;
      }
      // The free strong neighbours are listed in place of the row's columns.
      int[] columns = panel.columns;
      int listed = panel.start[i];
      double factor = factor(node);
      for (int k = listed, end = panel.start[i + 1]; k < end; k++) {
        int other = columns[k];
        if (factor * panel.values[k] > root[other] && root[other] > 0) {
          if (of[other] == 0) {
            columns[listed++] = other;
          } else if (!always) {
            return;
          }
        }
      }
      if (listed > panel.start[i] || always) {
        of[node] = ++last;
        for (int k = panel.start[i]; k < listed; k++) {
          of[columns[k]] = last;
        }
      }
    }
  }

  private final class Joiner extends WaitingVisitor {
    private final int[] known;

    Joiner(int[] known) {
      this.known = known;
    }

    @Override
    public void visit(int i) {
      int node = panel.first + i;
      if (!isWaiting(node)) {
        return;
      }
      double factor = factor(node);
      // A coupling's leading bits and its aggregate in one word, whose maximum needs no branch.
      long best = 0;
      for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
        long coupling =
            Double.doubleToRawLongBits(factor * panel.values[k]) & (-1L << Integer.SIZE);
        int aggregate = known[panel.columns[k]];
        best = Math.max(best, (coupling | aggregate) & (-aggregate >> 31));
      }
      of[node] = best > (Double.doubleToRawLongBits(root[node]) | 0xFFFF_FFFFL) ? (int) best : 0;
    }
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
    new Passes(threads)
        .each(
            of.length,
            node -> of[node] -= of[node] == 0 ? 0 : gapOfSlice[(of[node] - 1) / SweepOrder.HEIGHT]);
  }
}
