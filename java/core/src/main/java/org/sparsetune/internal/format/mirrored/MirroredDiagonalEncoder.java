package org.sparsetune.internal.format.mirrored;

import java.util.Arrays;
import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Encodes the tasks of a {@link MirroredDiagonalStrategy}. */
final class MirroredDiagonalEncoder implements Strategy.RangeEncoder {
  private static final int STRIP = MirroredDiagonalStrategy.STRIP_ROWS;

  private final int[] distances;
  private final TaskBuilder task;
  private final PanelEncoder panels;
  private final Streams streams = new Streams();
  private final Entries remainder = new Entries();

  /** For each diagonal, where its step starts in the current strip's values, or -1. */
  private final int[] stepAt;

  MirroredDiagonalEncoder(int[] distances, TaskBuilder task) {
    this.distances = distances;
    this.task = task;
    panels = new PanelEncoder(task);
    stepAt = new int[distances.length];
  }

  @Override
  public void encode(int from, int to) {
    if (!task.mayMirror(from, to)) {
      task.forEachPanel(from, to, panels::encode);
      return;
    }
    int stripsEnd = (to - from) / STRIP * STRIP;
    task.forEachPanel(from, to, panel -> encodePanel(panel, from, stripsEnd));
  }

  /**
   * Returns whether the lower entry at a distance in a row is mirrored: its strip is whole and its
   * step lies within the task. Both triangles ask, so they agree.
   */
  private static boolean mirrors(int row, int distance, int stripsEnd) {
    return row < stripsEnd && (row & -STRIP) >= distance;
  }

  private void encodePanel(Entries panel, int from, int stripsEnd) {
    remainder.clear();
    remainder.reserve(panel.size);
    for (int strip = 0; strip < panel.rows; strip += STRIP) {
      streams.reserve(2 + distances.length, distances.length * STRIP);
      int header = streams.indexSize;
      streams.indexSize += 2;
      Arrays.fill(stepAt, -1);
      for (int r = strip; r < Math.min(panel.rows, strip + STRIP); r++) {
        encodeRow(panel, r, from, stripsEnd);
      }
      streams.index[header] = streams.indexSize - header - 2;
      streams.index[header + 1] = panel.row[strip];
      if (streams.index[header] > 0) {
        streams.count++;
      } else {
        streams.indexSize = header;
      }
    }
    // The remainder sets the rows. Mirrored steps reach back only to rows that are already set.
    panels.encode(remainder);
    if (streams.count > 0) {
      task.emit(
          streams.take(
              MirroredDiagonalLayout.MIRRORED_DIAGONALS, IndexCode.I32, Tile.ADD, 0, from, 0, 0));
    }
  }

  private void encodeRow(Entries panel, int r, int from, int stripsEnd) {
    int row = panel.row[r];
    int k = panel.start[r];
    int end = panel.start[r + 1];
    for (int d = 0; k < end && panel.column[k] - from < row; k++) {
      int distance = row - (panel.column[k] - from);
      while (d < distances.length && distances[d] > distance) {
        d++;
      }
      if (d < distances.length && distances[d] == distance && mirrors(row, distance, stripsEnd)) {
        if (stepAt[d] < 0) {
          stepAt[d] = streams.addPadding(STRIP);
          streams.addIndex((row & -STRIP) - distance);
        }
        streams.sources[stepAt[d] + row % STRIP] = panel.source[k];
        streams.entries += 2;
      } else {
        remainder.add(panel.column[k], panel.source[k]);
      }
    }
    for (int d = distances.length - 1; k < end; k++) {
      int twinRow = panel.column[k] - from;
      int distance = twinRow - row;
      while (d >= 0 && distances[d] < distance) {
        d--;
      }
      if (d < 0 || distances[d] != distance || !mirrors(twinRow, distance, stripsEnd)) {
        remainder.add(panel.column[k], panel.source[k]);
      }
    }
    remainder.endRow(row);
  }
}
