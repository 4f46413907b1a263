package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;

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

  /** The slots of weight above 0, by aggregate, and where those of each aggregate start. */
  final int[] start;

  int[] members = {};

  private Weights(Aggregates groups, int slots) {
    this.slots = slots;
    aggregates = groups.count;
    aggregate = new int[groups.of.length * slots];
    weight = new float[aggregate.length];
    start = new int[aggregates + 1];
  }

  /** Gives each node the value of its own aggregate. */
  static Weights plain(Aggregates groups) {
    Weights weights = new Weights(groups, 1);
    for (int node = 0; node < groups.of.length; node++) {
      weights.aggregate[node] = Math.max(0, groups.of[node]);
      weights.weight[node] = groups.of[node] == Aggregates.NONE ? 0 : 1;
    }
    weights.listMembers();
    return weights;
  }

  static Weights smoothed(CompressedRows graph, Strength strength, Aggregates groups, int threads) {
    Weights weights = new Weights(groups, SMOOTHED_SLOTS);
    Partition.of(graph, threads)
        .run(
            () -> weights.new Smoother(strength, groups.of),
            (from, to, _, smoother) -> smoother.smooth(graph, from, to));
    weights.listMembers();
    return weights;
  }

  int node(int slot) {
    return slots == 1 ? slot : slot / SMOOTHED_SLOTS;
  }

  private void listMembers() {
    for (int slot = 0; slot < weight.length; slot++) {
      start[aggregate[slot]] += -Float.floatToRawIntBits(weight[slot]) >>> 31;
    }
    for (int i = 0; i < aggregates; i++) {
      start[i + 1] += start[i];
    }
    members = new int[start[aggregates]];
    for (int slot = weight.length - 1; slot >= 0; slot--) {
      if (weight[slot] > 0) {
        members[--start[aggregate[slot]]] = slot;
      }
    }
  }

  /** One thread's maker of rows. */
  private final class Smoother {
    private final Strength strength;
    private final int[] own;
    private final RowPanel panel = new RowPanel();

    /** Aggregates count from 1 here, so that 0 is none. */
    private final DenseRow sums = new DenseRow();

    private final long[] largest = new long[SMOOTHED_SLOTS];

    Smoother(Strength strength, int[] own) {
      this.strength = strength;
      this.own = own;
    }

    void smooth(CompressedRows graph, int from, int to) {
      while (from < to) {
        from = panel.read(graph, from, to);
        panel.relabel(own);
        for (int i = 0; i < panel.rows; i++) {
          if (own[panel.first + i] != Aggregates.NONE) {
            sumRow(i);
            keepLargest(panel.first + i);
          }
        }
      }
    }

    private void sumRow(int i) {
      int node = panel.first + i;
      double diagonal = strength.diagonal[node];
      double size =
          Math.max(
              Math.abs(diagonal),
              (Math.abs(diagonal) + strength.offDiagonal[node]) / TUNING.maxRadius());
      double factor = Math.copySign(TUNING.omega() / size, -diagonal);
      sums.begin(aggregates + 1, panel.start[i + 1] - panel.start[i] + 1);
      sums.add(own[node] + 1, 1);
      sums.addShifted(panel, i, factor);
    }

    private void keepLargest(int node) {
      sums.take(0);
      double total = 0;
      // A weight and its aggregate share a word, which sinks to its rank without a branch.
      long first = 0;
      long second = 0;
      long third = 0;
      long fourth = 0;
      for (int i = 0; i < sums.size; i++) {
        double sum = sums.take(sums.list[i]);
        total += sum;
        long entry = ((long) Float.floatToRawIntBits((float) sum) << Integer.SIZE) | sums.list[i];
        fourth = Math.max(fourth, Math.min(third, entry));
        third = Math.max(third, Math.min(second, entry));
        second = Math.max(second, Math.min(first, entry));
        first = Math.max(first, entry);
      }
      largest[0] = first;
      largest[1] = second;
      largest[2] = third;
      largest[3] = fourth;
      double least = TUNING.minWeight() * weightOf(largest[0]);
      double kept = 0;
      int count = 0;
      for (; count < SMOOTHED_SLOTS && weightOf(largest[count]) > least; count++) {
        kept += weightOf(largest[count]);
      }
      double scale = Math.max(total, 0) / kept;
      for (int rank = 0; rank < SMOOTHED_SLOTS; rank++) {
        aggregate[node * slots + rank] = rank < count ? (int) largest[rank] - 1 : own[node];
        weight[node * slots + rank] = rank < count ? (float) (scale * weightOf(largest[rank])) : 0;
      }
    }

    private static float weightOf(long entry) {
      return Float.intBitsToFloat((int) (entry >> Integer.SIZE));
    }
  }
}
