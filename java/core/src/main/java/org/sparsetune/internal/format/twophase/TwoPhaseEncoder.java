package org.sparsetune.internal.format.twophase;

import java.util.Arrays;
import org.sparsetune.internal.format.slices.GatheredSlices;
import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.WorkBuffer;

/** Encodes the tasks of a {@link TwoPhaseStrategy}. Each entry is hot, clustered or binned. */
final class TwoPhaseEncoder implements Strategy.RangeEncoder {
  /** A panel that uses a stretch of 512 columns this often reads it where it lies. */
  private static final int CLUSTER_SHIFT = 9;

  private static final int CLUSTER_USES = 128;

  /** With its padding, a bin should still have 16-bit positions. */
  private static final int MOST_BIN_ENTRIES = 56_000;

  private final TaskBuilder task;
  private final HotColumns hotColumns;
  private final PackLists packs;
  private final WorkBuffer work;
  private final PanelEncoder panels;
  private final GatheredSlices slices;
  private final int binEntries;
  private final int[] clusterUses;
  private final Entries clustered = new Entries();
  private final Entries hot = new Entries();
  private final Entries bin = new Entries();
  private int[] binColumns = new int[0];

  TwoPhaseEncoder(
      TaskBuilder task, HotColumns hotColumns, PackLists packs, WorkBuffer work, int cols) {
    this.task = task;
    this.hotColumns = hotColumns;
    this.packs = packs;
    this.work = work;
    panels = new PanelEncoder(task);
    slices = new GatheredSlices(task);
    binEntries =
        (int) Math.min(MOST_BIN_ENTRIES, task.target().caches().l2Bytes() / 2 / Double.BYTES);
    clusterUses = new int[(cols >> CLUSTER_SHIFT) + 1];
  }

  @Override
  public void encode(int from, int to) {
    task.forEachPanel(
        from,
        to,
        panel -> {
          classify(panel);
          task.count(PackLayout.PACK, panel.size - clustered.size);
          panels.encode(clustered);
          if (hot.rows > 0) {
            slices.encode(hot, Span.of(hot), Tile.ADD | Tile.FROM_WORK, false);
          }
        });
    closeBin();
  }

  private void classify(Entries panel) {
    for (int k = 0; k < panel.size; k++) {
      clusterUses[panel.column[k] >> CLUSTER_SHIFT]++;
    }
    clustered.clear();
    clustered.reserve(panel.size);
    hot.clear();
    hot.reserve(panel.size);
    bin.reserve(panel.size);
    for (int r = 0; r < panel.rows; r++) {
      for (int k = panel.start[r], end = panel.start[r + 1]; k < end; k++) {
        int column = panel.column[k];
        int position = hotColumns.position(column);
        if (position >= 0) {
          hot.add(position, panel.source[k]);
        } else if (clusterUses[column >> CLUSTER_SHIFT] >= CLUSTER_USES) {
          clustered.add(column, panel.source[k]);
        } else {
          bin.add(column, panel.source[k]);
        }
      }
      clustered.endRow(panel.row[r]);
      hot.endRowIfAny(panel.row[r]);
      bin.endRowIfAny(panel.row[r]);
      if (bin.size >= binEntries) {
        closeBin();
      }
    }
    for (int k = 0; k < panel.size; k++) {
      clusterUses[panel.column[k] >> CLUSTER_SHIFT] = 0;
    }
  }

  /** Gives the bin's entries places in the work buffer, block of x by block, and encodes them. */
  private void closeBin() {
    if (bin.size == 0) {
      return;
    }
    int[] next = new int[packs.blocks()];
    for (int k = 0; k < bin.size; k++) {
      next[packs.blockOf(bin.column[k])]++;
    }
    Arrays.setAll(next, block -> Math.ceilDiv(next[block], Tile.HEIGHT) * Tile.HEIGHT);
    int length = CountingSort.countsToStarts(next);
    int[] runStart = next.clone();
    int first = work.reserve(length);
    if (binColumns.length < length) {
      binColumns = new int[2 * length];
    }
    for (int k = 0; k < bin.size; k++) {
      int at = next[packs.blockOf(bin.column[k])]++;
      binColumns[at] = bin.column[k];
      bin.column[k] = first + at;
    }
    for (int block = 0; block < next.length; block++) {
      if (next[block] > runStart[block]) {
        packs.addRun(binColumns, runStart[block], next[block], first + runStart[block], task);
      }
    }
    // Bins run last, or each would push the hot columns out of the cache.
    task.emitLast(
        () -> slices.encode(bin, new Span(first, length), Tile.ADD | Tile.FROM_WORK, true));
    bin.clear();
  }
}
