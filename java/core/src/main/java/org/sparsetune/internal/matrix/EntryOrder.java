package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/**
 * Where each entry that a caller gave went, so that new values can come in the same order. It owns
 * one share of its tables.
 *
 * @param given how many values the caller gave
 * @param added how many entries those made; mirroring adds some twice
 * @param sources for each entry added, which of the caller's values it takes; null if its own
 * @param positions for each entry added, its position in the matrix; null if none moved
 * @param allowsSpare whether the caller's array had spare capacity, so that later ones may too
 * @param lost whether entries moved and that was not noted
 */
record EntryOrder(
    long given,
    long added,
    @Nullable OffHeap sources,
    @Nullable OffHeap positions,
    boolean allowsSpare,
    boolean lost)
    implements AutoCloseable {
  private static final int PIECE = 1 << 11;
  private static final int MIN_SHARE = 1 << 14;

  /** Each of them reads every position, so more gain little. */
  private static final int MAX_SUMMING_THREADS = 16;

  static EntryOrder rowByRow(long count) {
    return moved(count, null);
  }

  static EntryOrder moved(long count, @Nullable OffHeap positions) {
    return new EntryOrder(count, count, null, positions, false, false);
  }

  static EntryOrder lost(long count) {
    return new EntryOrder(count, count, null, null, false, true);
  }

  /** Returns whether an array could hold new values for so many entries. */
  static boolean canNote(long entries) {
    return entries <= Pattern.MAX_DIMENSION;
  }

  EntryOrder share() {
    return from(given, sources, allowsSpare);
  }

  /** Returns this order for entries that were made from {@code count} values of an array. */
  EntryOrder from(long count, @Nullable OffHeap newSources, boolean spare) {
    return new EntryOrder(
        count,
        added,
        newSources == null ? null : newSources.share(),
        positions == null ? null : positions.share(),
        spare,
        lost);
  }

  long position(long entry) {
    return positions == null ? entry : positions.segment().getAtIndex(JAVA_INT, entry);
  }

  void check(double[] values) {
    if (!canNote(added)) {
      throw new IllegalArgumentException(
          "a matrix of %d entries is too large for new values".formatted(added));
    }
    if (lost) {
      throw new IllegalStateException(
          "buildInRowOrder did not keep the order in which the entries were added, so new values"
              + " cannot be matched to them; use build(), or call inRowOrder() on the matrix and"
              + " give the values row by row");
    }
    if (values.length < given || (values.length > given && !allowsSpare)) {
      throw new IllegalArgumentException(
          "values has %d entries, but the matrix was made from %d".formatted(values.length, given));
    }
  }

  /** Writes checked values over zeros, each at its position. Duplicates are summed in order. */
  void arrange(double[] values, MemorySegment to, int threads) {
    if (sources == null && positions == null) {
      Bulk.fill(to, MemorySegment.ofArray(values), threads);
      return;
    }
    // Threads share the entries, unless some go to one place. Then each thread reads all positions
    // and takes those in its own range, which keeps the order of each sum.
    long places = to.byteSize() / Double.BYTES;
    boolean sums = added > places;
    int parts =
        Workers.threadsFor(
            added,
            MIN_SHARE,
            Workers.members(sums ? Math.min(threads, MAX_SUMMING_THREADS) : threads));
    Workers.run(
        (part, _) -> {
          long all = sums ? places : added;
          int from = (int) (all * part / parts);
          int end = (int) (all * (part + 1) / parts);
          if (sums) {
            add(values, 0, (int) added, to, from, end);
          } else {
            add(values, from, end, to, 0, (int) places);
          }
        },
        0,
        parts,
        parts);
  }

  /** Adds those of the entries [from, end) whose positions lie in [low, high). */
  private void add(double[] values, int from, int end, MemorySegment to, int low, int high) {
    int[] source = new int[Math.min(PIECE, end - from)];
    int[] position = new int[source.length];
    for (int first = from, count; first < end; first += count) {
      count = Math.min(PIECE, end - first);
      read(sources, first, count, source);
      read(positions, first, count, position);
      addAll(values, source, position, keep(source, position, count, low, high), to);
    }
  }

  private static void read(@Nullable OffHeap table, int first, int count, int[] to) {
    if (table != null) {
      MemorySegment.copy(table.segment(), JAVA_INT, (long) first * Integer.BYTES, to, 0, count);
      return;
    }
    for (int k = 0; k < count; k++) {
      to[k] = first + k;
    }
  }

  /** Moves the entries in a range of positions to the front, with no branch, and counts them. */
  private static int keep(int[] source, int[] position, int count, int low, int high) {
    int kept = 0;
    for (int k = 0; k < count; k++) {
      int place = position[k];
      source[kept] = source[k];
      position[kept] = place;
      kept += (~(place - low) & (place - high)) >>> 31;
    }
    return kept;
  }

  private static void addAll(
      double[] values, int[] source, int[] position, int count, MemorySegment to) {
    for (int k = 0; k < count; k++) {
      double sum = to.getAtIndex(JAVA_DOUBLE, position[k]) + values[source[k]];
      to.setAtIndex(JAVA_DOUBLE, position[k], sum);
    }
  }

  @Override
  public void close() {
    OffHeap.closeAll(sources, positions);
  }
}
