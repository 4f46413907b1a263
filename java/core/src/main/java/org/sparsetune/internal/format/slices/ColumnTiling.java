package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.RowPieces;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.runtime.Caches;

/**
 * Decides whether a panel is cut into tiles of columns. A tile keeps its piece of x in a cache, but
 * each row then adds to y once for each tile.
 */
final class ColumnTiling {
  static final int WHOLE = -1;

  private static final int SAMPLED_ENTRIES = 8192;
  private static final int CUT_ROWS = 128;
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
  int shift(int[] column, RowPieces pieces, Span span) {
    long spanBytes = (long) span.length() * Double.BYTES;
    if (spanBytes <= caches.l1Bytes()) {
      return WHOLE;
    }
    int entries = pieces.entries();
    int from = pieces.count / 3;
    int to = from;
    int sampled = 0;
    while (to < pieces.count && sampled < SAMPLED_ENTRIES) {
      sampled += pieces.length(to++);
    }
    if (sampled == 0) {
      return WHOLE;
    }

    // Tiles cannot save the first miss on each line.
    double firstMisses = (double) (span.length() >> LINE_SHIFT) / entries;
    double avoidable = (double) misses(column, pieces, from, to) / sampled - firstMisses;
    double beyondL2 = Math.max(0, 1 - (double) caches.l2Bytes() / spanBytes) * Costs.L2_MISS;
    int l1Shift = log2(caches.l1Bytes() / Double.BYTES);
    int l2Shift = Math.min(Character.SIZE, log2(caches.l2Bytes() / 2 / Double.BYTES));
    int best = WHOLE;
    double bestGain = 0;
    for (int shift : new int[] {l1Shift, l2Shift}) {
      double saved = avoidable * (shift == l1Shift ? Costs.L1_MISS + beyondL2 : beyondL2);
      if (saved > bestGain && span.length() >> shift <= entries / MIN_TILE_ENTRIES) {
        double gain =
            saved - Costs.ADDED_ROW * cuts(column, pieces, from, to, span, shift) / sampled;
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
  private int misses(int[] column, RowPieces pieces, int from, int to) {
    Arrays.fill(cachedLine, -1);
    int misses = 0;
    for (int p = from, first = from; p < to; p++) {
      if (p + 1 == to || pieces.start[p + 1] != pieces.end[p]) {
        misses += misses(column, pieces.start[first], pieces.end[p]);
        first = p + 1;
      }
    }
    return misses;
  }

  private int misses(int[] column, int from, int to) {
    int misses = 0;
    for (int k = from; k < to; k++) {
      int line = column[k] >> LINE_SHIFT;
      int slot = line & (cachedLine.length - 1);
      misses += Math.min(1, (cachedLine[slot] ^ line) & Integer.MAX_VALUE);
      cachedLine[slot] = line;
    }
    return misses;
  }

  /** Estimates how often rows pass from one tile to another, from some of them. */
  private static int cuts(int[] column, RowPieces pieces, int from, int to, Span span, int shift) {
    int stride = Math.ceilDiv(to - from, CUT_ROWS);
    int cuts = 0;
    for (int p = from; p < to; p += stride) {
      for (int k = pieces.start[p] + 1; k < pieces.end[p]; k++) {
        int changed = (column[k] - span.first()) ^ (column[k - 1] - span.first());
        cuts += Math.min(1, changed >> shift);
      }
    }
    return cuts * stride;
  }
}
