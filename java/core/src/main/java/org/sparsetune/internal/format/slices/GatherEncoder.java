package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Stores rows in gathered slices, cut into tiles of columns where that keeps x in a cache. */
final class GatherEncoder {
  private final TaskBuilder task;
  private final ColumnTiling tiling;
  private final GatheredSlices slices;
  private final Entries part = new Entries();
  private int[] tileColumn = new int[0];
  private int[] tileSource = new int[0];
  private int[] tileRow = new int[0];

  GatherEncoder(TaskBuilder task) {
    this.task = task;

    tiling = new ColumnTiling(task.target().caches());
    slices = new GatheredSlices(task);
  }

  /** Emits tiles that set each of the rows, or with {@link Tile#ADD} add to it. */
  void encode(Entries rows, int flags) {
    if (rows.rows == 0) {
      return;
    }
    Span span = Span.of(rows);
    int shift = task.target().ordered() ? ColumnTiling.WHOLE : tiling.shift(rows, span);
    if (shift == ColumnTiling.WHOLE) {
      slices.encode(rows, span, flags, task.target().residence() == Target.Residence.MEMORY);
      return;
    }
    int[] tileEnd = sortByTile(rows, span.first(), shift, ((span.length() - 1) >> shift) + 1);
    for (int tile = 0, from = 0; tile < tileEnd.length; from = tileEnd[tile++]) {
      boolean sets = tile == 0 && (flags & Tile.ADD) == 0;
      readTile(rows, from, tileEnd[tile], sets);
      if (part.rows > 0) {
        slices.encode(part, Span.of(part), sets ? flags : flags | Tile.ADD, true);
      }
    }
  }

  /** Returns where each tile's entries end. */
  private int[] sortByTile(Entries rows, int firstColumn, int shift, int tiles) {
    if (tileRow.length < rows.size) {
      tileColumn = new int[rows.column.length];
      tileSource = new int[rows.column.length];
      tileRow = new int[rows.column.length];
    }
    int[] next = new int[tiles];
    for (int k = 0; k < rows.size; k++) {
      next[(rows.column[k] - firstColumn) >> shift]++;
    }
    CountingSort.countsToStarts(next);
    for (int r = 0; r < rows.rows; r++) {
      for (int k = rows.start[r], end = rows.start[r + 1]; k < end; k++) {
        int at = next[(rows.column[k] - firstColumn) >> shift]++;
        tileColumn[at] = rows.column[k];
        tileSource[at] = rows.source[k];
        tileRow[at] = r;
      }
    }
    return next;
  }

  private void readTile(Entries rows, int from, int to, boolean withEmptyRows) {
    part.clear();
    part.copyEntries(tileColumn, tileSource, from, to - from);
    if (withEmptyRows) {
      for (int r = 0, k = from; r < rows.rows; r++) {
        while (k < to && tileRow[k] == r) {
          k++;
        }
        part.endRowAt(rows.row[r], k - from);
      }
      return;
    }
    for (int k = from; k < to; k++) {
      if (k + 1 == to || tileRow[k + 1] != tileRow[k]) {
        part.endRowAt(rows.row[tileRow[k]], k + 1 - from);
      }
    }
  }
}
