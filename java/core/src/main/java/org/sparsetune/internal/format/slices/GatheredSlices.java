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
  private static final int EVEN_PADDING = 6;

  private final TaskBuilder task;
  private final Target target;
  private final SliceWriter consecutive;
  private final SliceWriter sorted;
  private final SliceWriter longRows;
  private final CountingSort sort = new CountingSort();
  private final int[] lanes = new int[Tile.HEIGHT];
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
    for (int r = 0; r < rows.rows; ) {
      if (r % Tile.HEIGHT == 0 && rows.isSlice(r) && isEven(rows, r)) {
        for (int lane = 0; lane < Tile.HEIGHT; lane++) {
          lanes[lane] = r++;
        }
        writeSlice(consecutive, 1, rows, Tile.HEIGHT, span);
      } else {
        loose[looseCount] = r;
        looseLength[looseCount++] = rows.length(r++);
      }
    }
    writeSorted(rows, looseCount, span, flags);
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

  /** Returns whether padding eight rows where they stand costs less than scattering their sums. */
  private static boolean isEven(Entries rows, int r) {
    int longest = 0;
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      longest = Math.max(longest, rows.length(r + lane));
    }
    int padding = longest * Tile.HEIGHT - (rows.start[r + Tile.HEIGHT] - rows.start[r]);
    return padding <= EVEN_PADDING;
  }

  private void writeSorted(Entries rows, int count, Span span, int flags) {
    int[] order = sort.descending(looseLength, count);
    for (int i = 0; i < count; ) {
      int used = Math.min(Tile.HEIGHT, count - i);
      int entries = 0;
      int longest = 0;
      for (int lane = 0; lane < used; lane++) {
        lanes[lane] = loose[order[i + lane]];
        longest = Math.max(longest, rows.length(lanes[lane]));
        entries += looseLength[order[i + lane]];
      }
      double padding = (double) longest * Tile.HEIGHT - entries;
      if (padding > 3 * Costs.ROW_REDUCTION + longest / 4.0
          || (longest >= CountingSort.LONGEST && !target.ordered())) {
        writeLongRow(rows, lanes[0], flags);
        i++;
      } else {
        writeSlice(sorted, Tile.HEIGHT, rows, used, span);
        i += used;
      }
    }
  }

  private void writeSlice(SliceWriter writer, int namedRows, Entries rows, int used, Span span) {
    int steps = 0;
    int entries = 0;
    for (int lane = 0; lane < used; lane++) {
      steps = Math.max(steps, rows.length(lanes[lane]));
      entries += rows.length(lanes[lane]);
    }
    int firstValue = writer.begin(steps, entries);
    Streams streams = writer.streams;
    for (int lane = 0; lane < namedRows; lane++) {
      streams.addIndex(rows.row[lanes[lane < used ? lane : 0]]);
    }
    int[] index = streams.index;
    int[] sources = streams.sources;
    int firstIndex = streams.indexSize;
    streams.indexSize += steps * Tile.HEIGHT;
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      int at = lane;
      int column = span.first();
      if (lane < used) {
        for (int k = rows.start[lanes[lane]], end = rows.start[lanes[lane] + 1]; k < end; k++) {
          column = rows.column[k];
          index[firstIndex + at] = column;
          sources[firstValue + at] = rows.source[k];
          at += Tile.HEIGHT;
        }
      }
      for (; at < steps * Tile.HEIGHT; at += Tile.HEIGHT) {
        index[firstIndex + at] = column; // padding reads x where it is surely cached
      }
    }
  }

  private void writeLongRow(Entries rows, int r, int flags) {
    if (target.ordered()) {
      task.emit(CsrStrategy.PLAIN.tile(rows, r, r + 1).withFlags(flags));
      return;
    }
    int length = rows.length(r);
    int steps = Math.ceilDiv(length, Tile.HEIGHT);
    int firstValue = longRows.begin(steps, length);
    Streams streams = longRows.streams;
    streams.addIndex(rows.row[r]);
    System.arraycopy(rows.source, rows.start[r], streams.sources, firstValue, length);
    for (int k = 0; k < steps * Tile.HEIGHT; k++) {
      streams.addIndex(rows.column[rows.start[r] + Math.min(k, length - 1)]);
    }
  }
}
