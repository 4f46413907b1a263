package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.runtime.Caches;

/**
 * Decides whether a panel is cut into tiles of columns. A tile keeps its piece of x in a cache, but
 * each row then adds to y once for each tile.
 */
final class ColumnTiling {
  static final int WHOLE = -1;

  private static final int SAMPLED_ENTRIES = 8192;
  private static final int LINE_SHIFT = 3;
  private static final int MIN_TILE_ENTRIES = 64;

  private final Caches caches;
  private final int[] cachedLine;

  ColumnTiling(Caches caches) {
    this.caches = caches;
    cachedLine =
        new int[Integer.highestOneBit((int) (caches.l1Bytes() / Double.BYTES) >> LINE_SHIFT)];
  }

  /** Returns the logarithm of the best tile width, or {@link #WHOLE}. */
  int shift(Entries panel, Span span) {
    long spanBytes = (long) span.length() * Double.BYTES;
    if (spanBytes <= caches.l1Bytes()) {
      return WHOLE;
    }
    int from = panel.rows / 3;
    int to =
        Partition.firstReaching(
            panel.start[from] + SAMPLED_ENTRIES, from + 1, panel.rows, r -> panel.start[r]);
    int sampled = panel.start[to] - panel.start[from];
    if (sampled == 0) {
      return WHOLE;
    }
    // Tiles cannot save the first miss on each line.
    double firstMisses = (double) (span.length() >> LINE_SHIFT) / panel.size;
    double avoidable = (double) misses(panel, from, to) / sampled - firstMisses;
    double beyondL2 = Math.max(0, 1 - (double) caches.l2Bytes() / spanBytes) * Costs.L2_MISS;
    int l1Shift = log2(caches.l1Bytes() / Double.BYTES);
    int l2Shift = Math.min(Character.SIZE, log2(caches.l2Bytes() / 2 / Double.BYTES));
    int best = WHOLE;
    double bestGain = 0;
    for (int shift : new int[] {l1Shift, l2Shift}) {
      double saved = avoidable * (shift == l1Shift ? Costs.L1_MISS + beyondL2 : beyondL2);
      if (saved > bestGain && span.length() >> shift <= panel.size / MIN_TILE_ENTRIES) {
        double gain = saved - Costs.ADDED_ROW * cuts(panel, from, to, span, shift) / sampled;
        if (gain > bestGain) {
          best = shift;
          bestGain = gain;
        }
      }
    }
    return best;
  }

  private static int log2(long value) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
  }

  /** Counts the misses of a direct-mapped cache the size of L1. */
  private int misses(Entries panel, int from, int to) {
    Arrays.fill(cachedLine, -1);
    int misses = 0;
    for (int k = panel.start[from]; k < panel.start[to]; k++) {
      int line = panel.column[k] >> LINE_SHIFT;
      int slot = line & (cachedLine.length - 1);
      misses += cachedLine[slot] == line ? 0 : 1;
      cachedLine[slot] = line;
    }
    return misses;
  }

  /** Counts how often rows pass from one tile to another. */
  private static int cuts(Entries panel, int from, int to, Span span, int shift) {
    int cuts = 0;
    for (int r = from; r < to; r++) {
      for (int k = panel.start[r] + 1; k < panel.start[r + 1]; k++) {
        int changed = (panel.column[k] - span.first()) ^ (panel.column[k - 1] - span.first());
        cuts += changed >> shift == 0 ? 0 : 1;
      }
    }
    return cuts;
  }
}
