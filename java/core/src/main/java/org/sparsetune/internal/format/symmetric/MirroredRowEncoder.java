package org.sparsetune.internal.format.symmetric;

import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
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

  MirroredRowEncoder(TaskBuilder task) {
    this.task = task;
    panels = new PanelEncoder(task);
  }

  @Override
  public void encode(int from, int to) {
    if (task.mayMirror(from, to)) {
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
    int count = 0;
    for (int i = 0; i < rows; i++) {
      lowerStart[i] = count;
      count = findLower(panel, first + i, from, count, diagonal + i);
      lowerLength[i] = count - lowerStart[i];
    }
    streams.entries += 2 * count;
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

  private void writeLane(Entries panel, int start, int length, int lane, int group, int origin) {
    int[] index = streams.index;
    int[] sources = streams.sources;
    for (int k = start, at = lane; k < start + length; k++, at += group) {
      index[streams.indexSize + at] = panel.column[lower[k]] - origin;
      sources[streams.slots + at] = panel.source[lower[k]];
    }
  }
}
