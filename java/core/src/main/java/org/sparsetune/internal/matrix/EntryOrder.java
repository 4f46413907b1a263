package org.sparsetune.internal.matrix;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.memory.IntPages;

/**
 * Where each entry that a caller gave went, so that new values can come in the same order. Entries
 * pass up to three stages; a stage that moved nothing has no table.
 */
public final class EntryOrder {
  /** For each entry added, which of the caller's it copies. Mirroring adds some twice. */
  private final @Nullable IntPages source;

  /** Its place after the sort by rows. */
  private final @Nullable IntPages byRow;

  /** From place {@code firstMoved} on, the position after rows are sorted and duplicates summed. */
  private final @Nullable IntPages byColumn;

  private final long firstMoved;
  private final long added;
  private final long given;

  private EntryOrder(
      @Nullable IntPages source,
      @Nullable IntPages byRow,
      @Nullable IntPages byColumn,
      long firstMoved,
      long added,
      long given) {
    this.source = source;
    this.byRow = byRow;
    this.byColumn = byColumn;
    this.firstMoved = firstMoved;
    this.added = added;
    this.given = given;
  }

  static EntryOrder withinRows(@Nullable IntPages byColumn, long firstMoved, long count) {
    return new EntryOrder(null, null, byColumn, firstMoved, count, count);
  }

  EntryOrder afterRowSort(IntPages places) {
    return new EntryOrder(source, places, byColumn, firstMoved, added, given);
  }

  public EntryOrder afterMirroring(IntPages sources, long count) {
    return new EntryOrder(sources, byRow, byColumn, firstMoved, added, count);
  }

  /** Returns how many entries the caller gave. */
  long given() {
    return given;
  }

  int position(long entry) {
    long place = byRow == null ? entry : byRow.get(entry);
    return byColumn == null || place < firstMoved ? (int) place : byColumn.get(place - firstMoved);
  }

  /** Returns the values in the order of storage, which may be the same array. */
  double[] arrange(double[] values, long nonzeros) {
    if (values.length != given) {
      throw new IllegalArgumentException(
          "values has %d entries, but the matrix was made from %d".formatted(values.length, given));
    }
    if (added > RowAppender.MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "a matrix of %d entries is too large for new values".formatted(added));
    }
    if (source == null && byRow == null && byColumn == null) {
      return values;
    }
    double[] arranged = new double[(int) nonzeros];
    try {
      for (int entry = 0; entry < added; entry++) {
        arranged[position(entry)] += values[source == null ? entry : source.get(entry)];
      }
      return arranged;
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
