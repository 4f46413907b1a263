package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import org.sparsetune.internal.algebra.Accumulator;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Visitor;

/**
 * The shares in which each node takes its value from the aggregates around it. One step of Jacobi
 * smooths the aggregates' indicator functions T,
 *
 * <pre>
 *   W = (I - omega D⁻¹ A) T
 * </pre>
 *
 * and each row then keeps its largest few weights, scaled to the sum of all. That bounds the work
 * and the fill of the Galerkin product for any graph. W has a row for each node, which lists its
 * weights above 0 from the largest down.
 */
final class Weights {
  private static final int MOST = 4;
  private static final int PLAIN_AT_ONCE = 1 << 12;

  private Weights() {}

  /** Gives each node the value of its own group. Those count from 1, so that 0 is none. */
  static CompressedRows plain(int[] groupOf, int groups, int threads) {
    return RowCollector.collect(
        new Partition(groupOf.length, node -> node, threads),
        groups,
        () -> (rows, end) -> fillPlain(groupOf, rows, Math.min(PLAIN_AT_ONCE, end - rows.first)));
  }

  private static void fillPlain(int[] groupOf, RowPanel rows, int count) {
    rows.reserve(count, count);
    rows.rows = count;
    for (int i = 0; i < count; i++) {
      rows.columns[rows.start[i]] = groupOf[rows.first + i] - 1;
      rows.values[i] = 1;
      rows.start[i + 1] = rows.start[i] + Math.min(1, groupOf[rows.first + i]);
    }
  }

  static CompressedRows smoothed(
      CompressedRows graph, Strength strength, Aggregates groups, int threads) {
    return RowCollector.collect(
        Partition.of(graph, threads), groups.count, () -> new Smoother(graph, strength, groups.of));
  }

  /** One thread's maker of rows. */
  private static final class Smoother implements RowCollector.Maker, Visitor {
    private final CompressedRows graph;
    private final Strength strength;
    private final int[] own;
    private final Accumulator sums = new Accumulator();
    private final RowPanel panel = new RowPanel();
    private RowPanel made = panel;

    /** The largest weights of a row, each in one word with its aggregate. */
    private final long[] largest = new long[MOST];

    Smoother(CompressedRows graph, Strength strength, int[] own) {
      this.graph = graph;
      this.strength = strength;
      this.own = own;
    }

    @Override
    public void fill(RowPanel rows, int end) {
      made = rows;
      panel.read(graph, rows.first, end);
      panel.relabel(own);
      rows.reserve(panel.rows, MOST * panel.rows);
      rows.rows = panel.rows;
      Visitor.each(0, panel.rows, this);
    }

    @Override
    public void visit(int i) {
      int node = panel.first + i;
      if (own[node] == 0) {
        made.start[i + 1] = made.start[i];
        return;
      }
      double diagonal = Math.abs(strength.diagonal[node]);
      double bound = (diagonal + strength.offDiagonal[node]) / TUNING.maxRadius();
      double step = TUNING.omega() / (diagonal > bound ? diagonal : bound);
      sums.begin(panel.length(i) + 1L);
      sums.add(own[node], 1);
      double factor = Math.copySign(step, -strength.diagonal[node]);
      for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
        sums.add(panel.columns[k], factor * panel.values[k]);
      }
      made.start[i + 1] = keep(made.start[i], rank());
    }

    /** Finds the largest weights, and returns the sum of all. Each sinks to its rank unbranched. */
    private double rank() {
      double total = 0;
      long first = 0;
      long second = 0;
      long third = 0;
      long fourth = 0;
      for (int i = 0; i < sums.size; i++) {
        int index = sums.index(i);
        double sum = sums.take(i) * Math.min(1, index);
        total += sum;
        long entry = ((long) Float.floatToRawIntBits((float) sum) << Integer.SIZE) | index;
        fourth = Math.max(fourth, Math.min(third, entry));
        third = Math.max(third, Math.min(second, entry));
        second = Math.max(second, Math.min(first, entry));
        first = Math.max(first, entry);
      }
      largest[0] = first;
      largest[1] = second;
      largest[2] = third;
      largest[3] = fourth;
      return total;
    }

    /**
     * The smaller weights are rounded to whole steps, and the largest takes the rest. Weights that
     * add up to 1 thus do so exactly, which a part that is far stiffer than its links needs. It
     * returns where the row ends.
     */
    private int keep(int start, double total) {
      float least = (float) TUNING.minWeight() * weightOf(largest[0]);
      float kept = 0;
      for (int rank = 0; rank < MOST; rank++) {
        largest[rank] &= Float.floatToRawIntBits(least - weightOf(largest[rank])) >> 31;
        kept += weightOf(largest[rank]);
      }
      float scale = total > 0 && kept > 0 ? (float) total / kept : 0;
      double rest = total;
      int end = start + 1;
      for (int rank = 1; rank < MOST; rank++) {
        float share = (scale * weightOf(largest[rank]) + 1) - 1;
        made.columns[end] = (int) largest[rank] - 1;
        made.values[end] = share;
        rest -= share;
        end += -Float.floatToRawIntBits(share) >>> 31;
      }
      made.columns[start] = (int) largest[0] - 1;
      made.values[start] = (float) rest;
      return scale > 0 && (float) rest > 0 ? end : start;
    }

    private static float weightOf(long entry) {
      return Float.intBitsToFloat((int) (entry >> Integer.SIZE));
    }
  }
}
