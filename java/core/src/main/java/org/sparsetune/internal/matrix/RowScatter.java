package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.runtime.Workers;

/**
 * A counting sort of entries by their rows. Each thread reads every entry's row and takes those of
 * its own rows, so the sort is stable and needs no atomics.
 */
final class RowScatter {
  private static final int BATCH = 1 << 11;
  private static final int MIN_PARALLEL_ENTRIES = 1 << 16;

  /** Each thread reads every entry's row, so more threads gain little. */
  private static final int MAX_THREADS = 8;

  /** Threads take turns in stripes of 2^10 rows. */
  private static final int STRIPE_BITS = 10;

  /** What is done with entries {@code base + picked[k]}, which belong at {@code places[k]}. */
  private interface Step {
    void take(long base, int[] picked, long[] places, int count);
  }

  private final MemorySegment rowOf;
  private final MemorySegment rowPtr;
  private final long size;
  private final int threads;

  /** Slot i is row i's length, then its next free place, and so at last its end. */
  private final MemorySegment next;

  /** Takes an int for each entry, and row pointers that are all 0. */
  RowScatter(MemorySegment rowOf, MemorySegment rowPtr, int threads) {
    this.rowOf = rowOf;
    this.rowPtr = rowPtr;
    size = rowOf.byteSize() / Integer.BYTES;
    next = rowPtr.asSlice(Long.BYTES);
    this.threads =
        size < MIN_PARALLEL_ENTRIES
            ? 1
            : Integer.highestOneBit(Workers.members(Math.min(threads, MAX_THREADS)));
  }

  /** Sets the row pointers, which is all that entries need that came row by row. */
  void findEndsOfSortedRows() {
    int rows = (int) (next.byteSize() / Long.BYTES);
    new Partition(rows, this::entriesBefore, threads)
        .run(
            (from, to, _) -> {
              int[] piece = new int[BATCH];
              long[] lengths = new long[BATCH];
              for (int first = from, count; first < to; first += count) {
                count = Math.min(BATCH, to - first);
                countSorted(first, count, piece, lengths);
                MemorySegment.copy(lengths, 0, next, JAVA_LONG, (long) first * Long.BYTES, count);
              }
            });
    PrefixSums.accumulate(next, threads);
  }

  private long entriesBefore(int row) {
    long low = 0;
    for (long high = size; low < high; ) {
      long middle = (low + high) >>> 1;
      if (rowOf.getAtIndex(JAVA_INT, middle) < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void countSorted(int first, int rows, int[] piece, long[] lengths) {
    Arrays.fill(lengths, 0);
    for (long at = entriesBefore(first), end = entriesBefore(first + rows); at < end; at += BATCH) {
      int count = (int) Math.min(BATCH, end - at);
      MemorySegment.copy(rowOf, JAVA_INT, at * Integer.BYTES, piece, 0, count);
      for (int k = 0; k < count; k++) {
        lengths[piece[k] - first]++;
      }
    }
  }

  /**
   * Sets the row pointers, closes the entries, and returns them in their rows. If memory runs out,
   * it does so before any has moved. The values are freed before the new columns are touched, so at
   * most twice the matrix is resident.
   *
   * @param notesPlaces whether to replace each entry's row with its new place
   */
  EntryList moveIntoRows(EntryList entries, boolean notesPlaces) {
    EntryList moved = new EntryList();
    moved.setCapacity(size);
    pass(threads, (_, _, _, _) -> {});
    PrefixSums.accumulate(next, threads);
    if (entries.values != null) {
      MemorySegment from = entries.values.segment();
      MemorySegment to = moved.storedValues();
      rewind();
      pass(
          threads,
          (base, picked, places, count) -> {
            for (int k = 0; k < count; k++) {
              to.setAtIndex(JAVA_DOUBLE, places[k], from.getAtIndex(JAVA_DOUBLE, base + picked[k]));
            }
          });
      entries.dropValues();
    }
    MemorySegment from = entries.colIdx.segment();
    MemorySegment to = moved.colIdx.segment();
    rewind();
    pass(
        notesPlaces ? 1 : threads,
        (base, picked, places, count) -> {
          for (int k = 0; k < count; k++) {
            to.setAtIndex(JAVA_INT, places[k], from.getAtIndex(JAVA_INT, base + picked[k]));
          }
          for (int k = 0; k < count && notesPlaces; k++) {
            rowOf.setAtIndex(JAVA_INT, base + picked[k], (int) places[k]);
          }
        });
    entries.close();
    moved.size = size;
    return moved;
  }

  /** Sets the counters from their rows' ends back to their starts. */
  private void rewind() {
    for (long row = next.byteSize() / Long.BYTES; row > 0; row--) {
      rowPtr.setAtIndex(JAVA_LONG, row, rowPtr.getAtIndex(JAVA_LONG, row - 1));
    }
  }

  private void pass(int used, Step step) {
    Workers.run(
        (own, _) -> {
          int[] rows = new int[(int) Math.min(BATCH, size)];
          int[] picked = new int[rows.length];
          long[] places = new long[rows.length];
          for (long base = 0; base < size; base += BATCH) {
            int length = (int) Math.min(BATCH, size - base);
            MemorySegment.copy(rowOf, JAVA_INT, base * Integer.BYTES, rows, 0, length);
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
