package org.sparsetune.internal.format.slices;

import java.util.List;
import org.sparsetune.internal.format.csr.CsrStrategy;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Deals rows into the three layouts that gather x, so that little padding is needed. */
public final class GatheredSlices {
  /** Padding so many slots of eight rows costs less than scattering their sums. */
  private static final int EVEN_PADDING = 6;

  private final TaskBuilder task;
  private final Target target;
  private final SliceWriter consecutive;
  private final SliceWriter sorted;
  private final SliceWriter longRows;
  private final CountingSort sort = new CountingSort();
  private final int[] lanes = new int[Tile.HEIGHT];
  // The longest of the rows that were measured last, and their entries.
  private int steps;
  private int entries;

  private int[] loose = new int[64];
  private int[] looseLength = new int[64];

  public GatheredSlices(TaskBuilder task) {
    this.task = task;
    target = task.target();
    consecutive = new SliceWriter(SliceLayout.SLICES, task);
    sorted = new SliceWriter(SliceLayout.SORTED_SLICES, task);
    longRows = new SliceWriter(SliceLayout.LONG_ROWS, task);
  }

  /**
   * Emits tiles for the rows.
   *
   * @param cold whether the span of x is unlikely to be cached when the first tile starts
   */
  public void encode(Entries rows, Span span, int flags, boolean cold) {
    if (loose.length < rows.rows) {
      loose = new int[rows.row.length];
      looseLength = new int[rows.row.length];
    }
    int looseCount = 0;
    for (int r = 0; r < rows.rows; r += Tile.HEIGHT) {
      looseCount = writeIfEven(rows, r, span, looseCount);
    }
    int[] order = sort.descending(looseLength, looseCount);
    for (int i = 0; i < looseCount; ) {
      i += writeSorted(rows, order, i, Math.min(Tile.HEIGHT, looseCount - i), span, flags);
    }
    boolean usesEveryLine = rows.size >= span.length() / 4;
    int warm =
        cold && usesEveryLine && span.length() <= target.caches().l2Bytes() / Double.BYTES
            ? span.length()
            : 0;
    for (SliceWriter writer : List.of(sorted, consecutive, longRows)) {
      boolean any = writer.streams.count > 0;
      writer.emit(flags, rows.row[0], span.first(), warm);
      warm = any ? 0 : warm;
    }
  }

  /** Writes the eight rows from {@code r}, or lists them as loose. It returns the list's size. */
  private int writeIfEven(Entries rows, int r, Span span, int looseCount) {
    int count = Math.min(Tile.HEIGHT, rows.rows - r);
    for (int lane = 0; lane < count; lane++) {
      lanes[lane] = r + lane;
      loose[looseCount + lane] = r + lane;
      looseLength[looseCount + lane] = rows.length(r + lane);
    }
    if (!rows.isSlice(r) || padding(rows, count) > EVEN_PADDING) {
      return looseCount + count;
    }
    writeSlice(consecutive, 1, rows, count, span);
    return looseCount;
  }

  /** Measures the rows in the first lanes, and returns the slots that a slice would pad. */
  private long padding(Entries rows, int used) {
    int longest = 0;
    int sum = 0;
    for (int lane = 0; lane < used; lane++) {
      longest = Math.max(longest, rows.length(lanes[lane]));
      sum += rows.length(lanes[lane]);
    }
    steps = longest;
    entries = sum;
    return (long) longest * Tile.HEIGHT - sum;
  }

  /** Writes some loose rows as a slice, or the first of them alone, and returns how many. */
  private int writeSorted(Entries rows, int[] order, int first, int used, Span span, int flags) {
    for (int lane = 0; lane < used; lane++) {
      lanes[lane] = loose[order[first + lane]];
    }
    if (padding(rows, used) > 3 * Costs.ROW_REDUCTION + steps / 4.0
        || (steps >= CountingSort.LONGEST && !target.ordered())) {
      writeLongRow(rows, lanes[0], flags);
      return 1;
    }
    writeSlice(sorted, Tile.HEIGHT, rows, used, span);
    return used;
  }

  /** Writes the rows that were measured last. */
  private void writeSlice(SliceWriter writer, int namedRows, Entries rows, int used, Span span) {
    int firstValue = writer.begin(steps, entries);
    Streams streams = writer.streams;
    for (int lane = 0; lane < namedRows; lane++) {
      streams.addIndex(rows.row[lanes[lane < used ? lane : 0]]);
    }
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      int from = lane < used ? rows.start[lanes[lane]] : 0;
      int length = lane < used ? rows.length(lanes[lane]) : 0;
      writeLane(
          rows, from, length, span.first(), streams, streams.indexSize + lane, firstValue + lane);
    }
    streams.indexSize += steps * Tile.HEIGHT;
  }

  /** Padding repeats the last column, and so reads x where it is surely cached. */
  private void writeLane(
      Entries rows, int from, int length, int column, Streams to, int firstIndex, int firstValue) {
    int[] index = to.index;
    int[] sources = to.sources;
    for (int step = 0; step < steps; step++) {
      if (step < length) {
        column = rows.column[from + step];
        sources[firstValue + step * Tile.HEIGHT] = rows.source[from + step];
      }
      index[firstIndex + step * Tile.HEIGHT] = column;
    }
  }

  private void writeLongRow(Entries rows, int r, int flags) {
    if (target.ordered()) {
      task.emit(CsrStrategy.PLAIN.tile(rows, r, r + 1).withFlags(flags));
      return;
    }
    int length = rows.length(r);
    steps = Math.ceilDiv(length, Tile.HEIGHT);
    int firstValue = longRows.begin(steps, length);
    Streams streams = longRows.streams;
    streams.addIndex(rows.row[r]);
    System.arraycopy(rows.source, rows.start[r], streams.sources, firstValue, length);
    int at = streams.indexSize;
    streams.indexSize += steps * Tile.HEIGHT;
    System.arraycopy(rows.column, rows.start[r], streams.index, at, length);
    for (int k = at + length; k < streams.indexSize; k++) {
      streams.index[k] = streams.index[k - 1];
    }
  }
}
