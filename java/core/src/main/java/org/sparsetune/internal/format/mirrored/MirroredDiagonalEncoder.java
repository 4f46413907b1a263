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
  private static final int STRIP = MirroredDiagonalLayout.STRIP_ROWS;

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
    int whole = panel.rows / STRIP * STRIP;
    for (int strip = 0; strip < whole; strip += STRIP) {
      encodeStrip(panel, strip, from, stripsEnd);
    }
    if (streams.count > 0) {
      task.emit(
          streams.take(
              MirroredDiagonalLayout.MIRRORED_DIAGONALS,
              IndexCode.I32,
              task.mirrorFlags(),
              0,
              from,
              0,
              0));
    }
    panels.add(remainder);
    // The rows after a task's last whole strip mirror nothing, and nothing is mirrored to them.
    remainder.clear();
    remainder.copyRows(panel, whole, panel.rows);
    panels.encode(remainder);
  }

  private void encodeStrip(Entries panel, int strip, int from, int stripsEnd) {
    streams.reserve(2 + distances.length, (1 + distances.length) * STRIP);
    int header = streams.indexSize;
    streams.indexSize += 2;
    int diagonal = streams.addPadding(STRIP);
    Arrays.fill(stepAt, -1);
    // Here every twin on a full diagonal is mirrored, so rows of one shape are encoded alike.
    int reach = distances.length == 0 ? 0 : distances[0];
    boolean isInner = panel.row[strip] >= STRIP && panel.row[strip] + STRIP < stripsEnd - reach;
    int entries = 0;
    boolean isModel = false;
    for (int lane = 0; lane < STRIP; lane++) {
      int r = strip + lane;
      if (isModel && panel.repeats(r - 1, 2, 1)) {
        repeatLane(
            diagonal + lane, panel.source[panel.start[r]] - panel.source[panel.start[r - 1]]);
        streams.entries += entries;
      } else {
        int entriesBefore = streams.entries;
        int left = remainder.size;
        encodeRow(panel, r, from, stripsEnd, diagonal + lane);
        entries = streams.entries - entriesBefore;
        isModel = isInner && entries > 0 && remainder.size == left;
      }
    }
    streams.index[header] = streams.indexSize - header - 2;
    streams.index[header + 1] = panel.row[strip];
    streams.count++;
  }

  /** Gives a lane the sources of the one before, moved on by a row. */
  private void repeatLane(int firstSlot, int shift) {
    int[] sources = streams.sources;
    for (int slot = firstSlot; slot < streams.slots; slot += STRIP) {
      int before = sources[slot - 1];
      sources[slot] = before == Tile.PADDING ? before : before + shift;
    }
  }

  private void encodeRow(Entries panel, int r, int from, int stripsEnd, int diagonalSlot) {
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
    if (k < end && panel.column[k] - from == row) {
      streams.sources[diagonalSlot] = panel.source[k++];
      streams.entries++;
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
    remainder.endRowIfAny(row);
  }
}
