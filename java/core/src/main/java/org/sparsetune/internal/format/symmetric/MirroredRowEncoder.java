package org.sparsetune.internal.format.symmetric;

import java.util.Arrays;
import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.NearTwins;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;

/** Encodes the tasks of a {@link MirroredRowStrategy}, as {@code mirrored_rows.c} reads them. */
final class MirroredRowEncoder implements Strategy.RangeEncoder {
  /** Rows are sorted by length within a window. A larger one loses their locality. */
  private static final int WINDOW = 256;

  private static final int GROUP = MirroredRowLayout.GROUP;

  private final TaskBuilder task;
  private final PanelEncoder panels;
  private final Streams streams = new Streams();
  private final CountingSort sort = new CountingSort();
  private final Entries remainder = new Entries();

  /**
   * The window's entries below the diagonal, as places in the panel, and where each row's start.
   */
  private int[] lower = {};

  private final int[] lowerStart = new int[WINDOW];
  private final int[] lowerLength = new int[WINDOW];

  // These serve a task whose twins may differ. The corrections lie as the tile's columns do.
  private boolean corrects;
  private int taskFrom;
  private int taskTo;
  private final NearTwins twins;
  private final StrayEntries strays = new StrayEntries();
  private int[] upper = {};
  private char[] windowCorrections = {};
  private int[] corrections = {};
  private int correctionCount;

  MirroredRowEncoder(TaskBuilder task) {
    this.task = task;
    panels = new PanelEncoder(task);
    twins = new NearTwins(1, task.values(), this::addStray);
  }

  private void addStray(int row, int column, int[] sources, int first) {
    strays.add(row, taskFrom + column, sources[first]);
  }

  @Override
  public void encode(int from, int to) {
    corrects = task.mayCorrect(from, to);
    taskFrom = from;
    taskTo = to;
    twins.begin(corrects ? to - from : 0);
    if (corrects || task.mayMirror(from, to)) {
      task.forEachPanel(from, to, panel -> encodePanel(panel, from, to));
    } else {
      task.forEachPanel(from, to, panels::encode);
    }
  }

  private void encodePanel(Entries panel, int from, int to) {
    Span span = Span.of(panel);
    int origin = Math.clamp(span.first(), from, from + panel.row[0]);
    boolean crosses = span.first() < from || span.first() + span.length() > to;
    remainder.clear();
    if (crosses) {
      copyOutside(panel, from, to);
    }
    lower = lower.length <= panel.size ? new int[panel.column.length + 1] : lower;
    for (int first = 0; first < panel.rows; first += WINDOW) {
      writeWindow(panel, first, Math.min(WINDOW, panel.rows - first), from, origin);
    }
    if (corrects) {
      streams.reserve(correctionCount, 0);
      streams.codes = streams.indexSize;
      System.arraycopy(corrections, 0, streams.index, streams.codes, correctionCount);
      streams.indexSize += correctionCount;
      correctionCount = 0;
    }
    task.emit(
        streams.take(
            MirroredRowLayout.MIRRORED_ROWS,
            IndexCode.U16,
            task.mirrorFlags(),
            origin - from,
            origin,
            0,
            0));
    panels.add(remainder);
    strays.moveTo(remainder);
    panels.add(remainder);
  }

  /** Keeps the entries whose twins belong to other tasks. */
  private void copyOutside(Entries panel, int from, int to) {
    remainder.reserve(panel.size);
    for (int r = 0; r < panel.rows; r++) {
      for (int k = panel.start[r]; k < panel.start[r + 1]; k++) {
        if (panel.column[k] < from || panel.column[k] >= to) {
          remainder.add(panel.column[k], panel.source[k]);
        }
      }
      remainder.endRowIfAny(panel.row[r]);
    }
  }

  private void writeWindow(Entries panel, int first, int rows, int from, int origin) {
    int entries = panel.start[first + rows] - panel.start[first];
    streams.reserve(3 + 3 * rows + entries, rows + entries);
    int firstRow = from + panel.row[first] - origin;
    streams.addIndex(firstRow);
    streams.addIndex(rows);
    int diagonal = streams.addPadding(rows);
    if (corrects) {
      twins.load(panel, first, first + rows);
    }
    int count = 0;
    for (int i = 0; i < rows; i++) {
      lowerStart[i] = count;
      count = findLower(panel, first + i, from, count, diagonal + i);
      if (corrects) {
        count = keepPaired(panel, first + i, lowerStart[i], count);
      }
      lowerLength[i] = count - lowerStart[i];
    }
    streams.entries += 2 * count;
    if (corrects) {
      windowCorrections = twins.takeCorrections();
      if (corrections.length < correctionCount + count) {
        corrections = Arrays.copyOf(corrections, 2 * (correctionCount + count));
      }
    }
    int[] order = sort.descending(lowerLength, rows);
    for (int start = 0, end; start < rows && lowerLength[order[start]] > 0; start = end) {
      int length = lowerLength[order[start]];
      end = start + 1;
      while (end < rows && lowerLength[order[end]] == length) {
        end++;
      }
      streams.addIndex(length);
      streams.addIndex(end - start);
      for (int i = start, group; i < end; i += group) {
        group = end - i >= GROUP ? GROUP : 1;
        writeGroup(panel, order, i, group, firstRow, origin);
      }
    }
    streams.addIndex(0);
    streams.count++;
  }

  /** Writes some rows of equal length, from a place in their order, entry by entry in turn. */
  private void writeGroup(
      Entries panel, int[] order, int first, int group, int firstRow, int origin) {
    int length = lowerLength[order[first]];
    for (int lane = 0; lane < group; lane++) {
      streams.addIndex(firstRow + order[first + lane]);
    }
    for (int lane = 0; lane < group; lane++) {
      writeLane(panel, lowerStart[order[first + lane]], length, lane, group, origin);
    }
    if (corrects) {
      writeCorrections(order, first, group, length);
    }
    streams.indexSize += group * length;
    streams.slots += group * length;
  }

  /** Lists a row's lower entries after {@code count} others, with no branch to mispredict. */
  private int findLower(Entries panel, int r, int from, int count, int diagonalSlot) {
    int[] column = panel.column;
    int[] found = lower;
    int row = from + panel.row[r];
    int diagonal = -1;
    for (int k = panel.start[r], end = panel.start[r + 1]; k < end; k++) {
      int side = column[k] - row;
      found[count] = k;
      count += (side & ~(column[k] - from)) >>> 31;
      diagonal += (k + 1) & ~((side | -side) >> 31);
    }
    if (diagonal >= 0) {
      streams.sources[diagonalSlot] = panel.source[diagonal];
      streams.entries++;
    }
    return count;
  }

  /** Drops from a row's lower entries those that cannot stand for a twin, and returns their end. */
  private int keepPaired(Entries panel, int r, int start, int end) {
    int row = panel.row[r];
    for (int i = 0, count = findUpper(panel, r); i != count; i++) {
      twins.defer(row, panel.column[upper[i]] - taskFrom, upper, i);
    }
    twins.open(row);
    int paired = start;
    for (int i = start; i != end; i++) {
      int column = panel.column[lower[i]] - taskFrom;
      if (twins.pair(column, lower, i)) {
        lower[paired++] = lower[i];
      } else {
        addStray(row, column, panel.source, lower[i]);
      }
    }
    twins.close(row);
    return paired;
  }

  private int findUpper(Entries panel, int r) {
    upper = upper.length <= panel.length(r) ? new int[2 * panel.length(r) + 1] : upper;
    int row = taskFrom + panel.row[r];
    int count = 0;
    for (int k = panel.start[r], end = panel.start[r + 1]; k != end; k++) {
      upper[count] = k;
      count += ((row - panel.column[k]) & (panel.column[k] - taskTo)) >>> 31;
    }
    return count;
  }

  private void writeCorrections(int[] order, int first, int group, int length) {
    for (int lane = 0; lane != group; lane++) {
      for (int k = 0, start = lowerStart[order[first + lane]]; k != length; k++) {
        corrections[correctionCount + k * group + lane] = windowCorrections[start + k];
      }
    }
    correctionCount += group * length;
  }

  private void writeLane(Entries panel, int start, int length, int lane, int group, int origin) {
    int[] index = streams.index;
    int[] sources = streams.sources;
    for (int k = start, at = lane; k < start + length; k++, at += group) {
      index[streams.indexSize + at] = panel.column[lower[k]] - origin;
      sources[streams.slots + at] = panel.source[lower[k]];
    }
  }
}
