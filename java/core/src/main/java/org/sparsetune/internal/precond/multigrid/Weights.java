package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import org.sparsetune.internal.algebra.Accumulator;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.RowVisitor;

/**
 * The shares in which each node takes its value from the aggregates around it. One step of Jacobi
 * smooths the aggregates' indicator functions T,
 *
 * <pre>
 *   W = (I - omega D⁻¹ A) T
 * </pre>
 *
 * and each row then keeps its largest few weights, scaled to the sum of all. Every row has the same
 * number of slots, which bounds the work and the fill of the Galerkin product for any graph.
 */
final class Weights {
  static final int SMOOTHED_SLOTS = 4;

  final int slots;
  final int aggregates;

  /** For each node's slots, their aggregates and their weights. Those of weight 0 come last. */
  final int[] aggregate;

  final float[] weight;

  final Members members;

  private Weights(int slots, int aggregates, int[] aggregate, float[] weight, int threads) {
    this.slots = slots;
    this.aggregates = aggregates;
    this.aggregate = aggregate;
    this.weight = weight;
    members = new Members(aggregate, weight, aggregates, threads);
  }

  /** Gives each node the value of its own group. Those count from 1, so that 0 is none. */
  static Weights plain(int[] groupOf, int groups, int threads) {
    int[] aggregate = new int[groupOf.length];
    float[] weight = new float[aggregate.length];
    new Passes(threads)
        .each(
            aggregate.length,
            node -> {
              aggregate[node] = Math.max(0, groupOf[node] - 1);
              weight[node] = Math.min(1, groupOf[node]);
            });
    return new Weights(1, groups, aggregate, weight, threads);
  }

  static Weights smoothed(CompressedRows graph, Strength strength, Aggregates groups, int threads) {
    int[] aggregate = new int[Math.multiplyExact(groups.of.length, SMOOTHED_SLOTS)];
    float[] weight = new float[aggregate.length];
    Partition.of(graph, threads)
        .visit(graph, () -> new Smoother(strength, groups.of, aggregate, weight));
    return new Weights(SMOOTHED_SLOTS, groups.count, aggregate, weight, threads);
  }

  /** Returns the weights above 0, with a row for each node. */
  CompressedRows toMatrix(int threads) {
    Partition nodes = new Partition(weight.length / slots, node -> (long) node * slots, threads);
    return RowCollector.collect(nodes, aggregates, 1, () -> this::appendRow);
  }

  private void appendRow(int node, RowPanel rows) {
    int at = rows.addRow(slots);
    for (int slot = node * slots, end = slot + slots; slot < end; slot++) {
      rows.columns[at] = aggregate[slot];
      rows.values[at] = weight[slot];
      at += -Float.floatToRawIntBits(weight[slot]) >>> 31;
    }
    rows.start[rows.rows] = at;
  }

  int node(int slot) {
    return slots == 1 ? slot : slot / SMOOTHED_SLOTS;
  }

  /** One thread's maker of rows. */
  private static final class Smoother extends RowVisitor {
    private final Strength strength;
    private final int[] own;
    private final int[] aggregate;
    private final float[] weight;

    private final Accumulator sums = new Accumulator();

    /** The largest weights of a row, each in one word with its aggregate. */
    private final long[] largest = new long[SMOOTHED_SLOTS];

    Smoother(Strength strength, int[] own, int[] aggregate, float[] weight) {
      this.strength = strength;
      this.own = own;
      this.aggregate = aggregate;
      this.weight = weight;
    }

    @Override
    protected void begin() {
      panel.relabel(own);
    }

    @Override
    public void visit(int i) {
      int node = panel.first + i;
      if (own[node] == 0) {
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
      keep(node, rank());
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
     * add up to 1 thus do so exactly, which a part that is far stiffer than its links needs.
     */
    private void keep(int node, double total) {
      float least = (float) TUNING.minWeight() * weightOf(largest[0]);
      float kept = 0;
      for (int rank = 0; rank < SMOOTHED_SLOTS; rank++) {
        largest[rank] &= Float.floatToRawIntBits(least - weightOf(largest[rank])) >> 31;
        kept += weightOf(largest[rank]);
      }
      float scale = total > 0 && kept > 0 ? (float) total / kept : 0;
      double rest = scale > 0 ? total : 0;
      for (int rank = SMOOTHED_SLOTS - 1; rank >= 0; rank--) {
        int index = (int) largest[rank];
        float share = rank == 0 ? (float) rest : (scale * weightOf(largest[rank]) + 1) - 1;
        aggregate[node * SMOOTHED_SLOTS + rank] = (index | (own[node] & ((index - 1) >> 31))) - 1;
        weight[node * SMOOTHED_SLOTS + rank] = share;
        rest -= share;
      }
    }

    private static float weightOf(long entry) {
      return Float.intBitsToFloat((int) (entry >> Integer.SIZE));
    }
  }
}
