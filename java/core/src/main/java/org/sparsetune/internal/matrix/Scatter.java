package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.memory.IntPages;
import org.sparsetune.internal.memory.Pages;
import org.sparsetune.internal.threads.Crew;

/**
 * The passes of a counting sort by rows. Each thread reads every entry's row and takes those of its
 * own rows, so the sort is stable and needs no atomics.
 *
 * @param next a counter for each row
 */
record Scatter(IntPages rowOf, long size, MemorySegment next, int threads) {
  private static final int BATCH = 1 << 11;

  /** Threads take turns in stripes of 2^10 rows. */
  private static final int STRIPE_BITS = 10;

  /** What is done with one thread's entries of the batch that starts at {@code base}. */
  private interface Step {
    void take(long base, int[] picked, long[] places, int count);
  }

  void count() {
    pass(0, size, (_, _, _, _) -> {});
  }

  /**
   * Moves elements to their places in an allocated array, frees the source, and leaves each counter
   * at its row's end.
   *
   * @param notesPlaces replaces each entry's row with its place, which only one thread may do
   */
  void move(Pages from, Pages to, boolean notesPlaces) {

    Step step =
        (base, picked, places, count) -> {
          to.scatter(from, base, picked, places, count);
          for (int k = 0; k < count && notesPlaces; k++) {
            rowOf.set(base + picked[k], (int) places[k]);
          }
        };
    // The system hands out pages that were just freed much more quickly than fresh ones.
    for (long start = 0, end; start < size; start = end) {
      end = Math.min(size, start + from.contiguousFrom(start));
      pass(start, end, step);
      from.free(start);
    }
  }

  /** Sets the counters from their rows' ends back to their starts. */
  void rewind() {
    MemorySegment.copy(next, 0, next, Long.BYTES, next.byteSize() - Long.BYTES);
    next.setAtIndex(JAVA_LONG, 0, 0);
  }

  private void pass(long start, long end, Step step) {
    int used = Integer.highestOneBit(Crew.SHARED.members(threads));
    Crew.SHARED.run(
        (own, _) -> {
          int[] rows = new int[(int) Math.min(BATCH, size)];
          int[] picked = new int[rows.length];
          long[] places = new long[rows.length];
          for (long base = start; base < end; base += BATCH) {
            int length = (int) Math.min(BATCH, end - base);
            rowOf.read(base, rows, 0, length);
            int count = pick(rows, length, used - 1, own, picked);
            advance(rows, picked, places, count);
            step.take(base, picked, places, count);
          }
        },
        0,
        used,
        used);
  }

  private static int pick(int[] rows, int length, int mask, int own, int[] picked) {
    int count = 0;
    for (int k = 0; k < length; k++) {
      picked[count] = k;
      count += ((((rows[k] >> STRIPE_BITS) & mask) ^ own) - 1) >>> 31; // with no branch to miss
    }
    return count;
  }

  private void advance(int[] rows, int[] picked, long[] places, int count) {
    for (int k = 0; k < count; k++) {
      int row = rows[picked[k]];
      places[k] = next.getAtIndex(JAVA_LONG, row);
      next.setAtIndex(JAVA_LONG, row, places[k] + 1);
    }
  }
}
