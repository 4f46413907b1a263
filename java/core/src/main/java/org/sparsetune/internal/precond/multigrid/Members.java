package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.matrix.PrefixSums;
import org.sparsetune.internal.runtime.Workers;

/**
 * The transpose of some {@link Weights}: for each aggregate, its slots of weight above 0 in
 * ascending order. Each thread lists a range of the aggregates. In a mesh those lie in a few
 * stretches of the slots, so it skips the others.
 */
final class Members {
  private static final int STRETCH = 1 << 12;

  /** Where each aggregate's slots start, and then their number. */
  final int[] start;

  final int[] slots;

  private final int[] aggregate;
  private final float[] weight;

  // The lowest and the highest aggregate in each stretch of slots.
  private final int[] lowest;
  private final int[] highest;

  Members(int[] aggregate, float[] weight, int aggregates, int threads) {
    this.aggregate = aggregate;
    this.weight = weight;
    start = new int[aggregates + 1];
    lowest = new int[Math.ceilDiv(weight.length, STRETCH)];
    highest = new int[lowest.length];
    Workers.run((stretch, _) -> bound(stretch), 0, lowest.length, threads);
    int ranges = Math.clamp(lowest.length / 4, 1, Workers.members(threads));
    Workers.run((range, _) -> visit(range, ranges, false), 0, ranges, threads);
    slots = new int[PrefixSums.accumulate(start, threads)];
    Workers.run((range, _) -> visit(range, ranges, true), 0, ranges, threads);
  }

  private int end(int stretch) {
    return (int) Math.min(weight.length, (stretch + 1L) * STRETCH);
  }

  private void bound(int stretch) {
    int low = Integer.MAX_VALUE;
    int high = 0;
    for (int slot = stretch * STRETCH, end = end(stretch); slot < end; slot++) {
      low = Math.min(low, aggregate[slot] | (~isUsed(slot) >>> 1));
      high = Math.max(high, aggregate[slot]);
    }
    lowest[stretch] = low;
    highest[stretch] = high;
  }

  /** Returns all ones if a slot's weight is above 0, and otherwise 0. */
  private int isUsed(int slot) {
    return -Float.floatToRawIntBits(weight[slot]) >> 31;
  }

  private void visit(int range, int ranges, boolean lists) {
    int from = (int) ((start.length - 1L) * range / ranges);
    int to = (int) ((start.length - 1L) * (range + 1) / ranges);
    int[] found = new int[STRETCH + 1];
    for (int stretch = lowest.length - 1; stretch >= 0; stretch--) {
      if (lowest[stretch] < to && highest[stretch] >= from) {
        int count = select(stretch, from, to, found);
        if (lists) {
          list(found, count);
        } else {
          count(found, count);
        }
      }
    }
  }

  /** Finds a stretch's slots that belong to some aggregates, with no branch to mispredict. */
  private int select(int stretch, int from, int to, int[] found) {
    int count = 0;
    for (int slot = stretch * STRETCH, end = end(stretch); slot < end; slot++) {
      found[count] = slot;
      count += (isUsed(slot) & ~(aggregate[slot] - from) & (aggregate[slot] - to)) >>> 31;
    }
    return count;
  }

  private void count(int[] found, int count) {
    for (int i = 0; i < count; i++) {
      start[aggregate[found[i]]]++;
    }
  }

  private void list(int[] found, int count) {
    for (int i = count - 1; i >= 0; i--) {
      slots[--start[aggregate[found[i]]]] = found[i];
    }
  }
}
