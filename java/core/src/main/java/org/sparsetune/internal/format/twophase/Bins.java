package org.sparsetune.internal.format.twophase;

import java.util.Arrays;
import org.sparsetune.internal.format.slices.GatheredSlices;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Partition;

/**
 * Collects rows whose x the first phase copies, as many at a time as a cache holds the copies of.
 */
final class Bins {
  /** With its padding, a bin should still have 16-bit positions. */
  private static final int MAX_ENTRIES = 56_000;

  /** The open bin, to which the caller adds rows. */
  final Entries open = new Entries();

  private final TaskBuilder task;
  private final PackLists packs;
  private final WorkBuffer work;
  private final int flags;
  private final GatheredSlices slices;
  private final int fullEntries;
  private int[] columns = new int[0];

  /** Takes {@link Tile#ADD} if other tiles set the rows, or else 0. */
  Bins(TaskBuilder task, PackLists packs, WorkBuffer work, int flags) {
    this.task = task;
    this.packs = packs;
    this.work = work;
    this.flags = flags | Tile.FROM_WORK;
    slices = new GatheredSlices(task);
    fullEntries = (int) Math.min(MAX_ENTRIES, task.target().caches().l2Bytes() / 2 / Double.BYTES);
  }

  void closeIfFull() {
    if (open.size >= fullEntries) {
      close();
    }
  }

  /** Gives the bin's entries places in the work buffer, block of x by block, and encodes them. */
  void close() {
    if (open.rows == 0) {
      return;
    }
    int[] next = countByBlock();
    int length = CountingSort.countsToStarts(next);
    int[] runStart = next.clone();
    int first = work.reserve(length);
    if (columns.length < length) {
      columns = new int[2 * length];
    }
    assignPlaces(next, first);
    for (int block = 0; block < next.length; block++) {
      if (next[block] > runStart[block]) {
        packs.addRun(columns, runStart[block], next[block], first + runStart[block], task);
      }
    }
    // Bins run last, or each would push the hot columns out of the cache.
    task.emitLast(() -> slices.encode(open, new Span(first, length), flags, true));
    open.clear();
  }

  /** Returns how many entries read each block of x, rounded up to whole steps. */
  private int[] countByBlock() {
    int[] counts = new int[packs.blocks()];
    Arrays.fill(counts, Tile.HEIGHT - 1);
    for (int k = 0; k < open.size; k++) {
      counts[packs.blockOf(open.column[k])]++;
    }
    for (int block = 0; block < counts.length; block++) {
      counts[block] &= -Tile.HEIGHT;
    }
    return counts;
  }

  private void assignPlaces(int[] next, int first) {
    for (int k = 0; k < open.size; k++) {
      int at = next[packs.blockOf(open.column[k])]++;
      columns[at] = open.column[k];
      open.column[k] = first + at;
    }
  }

  /** Encodes a task's rows whole, each in its own order. */
  void encodeAll(int from, int to) {
    task.forEachPanel(
        from,
        to,
        panel -> {
          task.count(PackLayout.PACK, panel.size);
          for (int r = 0, end; r < panel.rows; r = end) {
            long full = (long) panel.start[r] + fullEntries - open.size;
            end = Partition.firstReaching(full, r + 1, panel.rows, row -> panel.start[row]);
            open.copyRows(panel, r, end);
            closeIfFull();
          }
        });
    close();
  }
}
