package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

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
    MemorySegment source = sources == null ? null : sources.segment();
    MemorySegment position = positions == null ? null : positions.segment();
    for (int entry = 0, count = (int) added; entry < count; entry++) {
      int k = position == null ? entry : position.getAtIndex(JAVA_INT, entry);
      double value = values[source == null ? entry : source.getAtIndex(JAVA_INT, entry)];
      to.setAtIndex(JAVA_DOUBLE, k, to.getAtIndex(JAVA_DOUBLE, k) + value);
    }
  }

  @Override
  public void close() {
    OffHeap.closeAll(sources, positions);
  }
}
