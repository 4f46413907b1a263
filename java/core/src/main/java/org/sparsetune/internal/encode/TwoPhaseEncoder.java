package org.sparsetune.internal.encode;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;

/** Encodes the tasks of a {@link TwoPhaseStrategy}. Each entry is hot, clustered or binned. */
final class TwoPhaseEncoder implements Strategy.RangeEncoder {
  /** A panel that uses a stretch of 512 columns this often reads it where it lies. */
  private static final int CLUSTER_SHIFT = 9;

  private static final int CLUSTER_USES = 128;

  private final Workspace workspace;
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
      Workspace workspace, HotColumns hotColumns, PackLists packs, WorkBuffer work, int cols) {
    this.workspace = workspace;
    this.hotColumns = hotColumns;
    this.packs = packs;
    this.work = work;
    panels = new PanelEncoder(workspace);
    slices = new GatheredSlices(workspace);
    // With its padding, a bin should still have 16-bit positions.
    binEntries = (int) Math.min(56_000, workspace.target().caches().l2Bytes() / 2 / Double.BYTES);
    clusterUses = new int[(cols >> CLUSTER_SHIFT) + 1];
  }

  @Override
  public void encode(int from, int to) {
    // Bins run last, or each would push the hot columns out of the cache.
    List<Tile> tiles = new ArrayList<>();
    List<Tile> binTiles = new ArrayList<>();
    workspace.forEachPanel(
        from,
        to,
        panel -> {
          classify(panel);
          binTiles.addAll(workspace.takeTiles());
          panels.encode(clustered);
          if (hot.rows > 0) {
            slices.encode(hot, Span.of(hot), Tile.ADD | Tile.FROM_WORK, false);
          }
          tiles.addAll(workspace.takeTiles());
        });
    closeBin();
    binTiles.addAll(workspace.takeTiles());
    tiles.forEach(workspace::emit);
    binTiles.forEach(workspace::emit);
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
          hot.add(position, panel.value[k]);
        } else if (clusterUses[column >> CLUSTER_SHIFT] >= CLUSTER_USES) {
          clustered.add(column, panel.value[k]);
        } else {
          bin.add(column, panel.value[k]);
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
    Arrays.setAll(next, block -> Math.ceilDiv(next[block], Layout.HEIGHT) * Layout.HEIGHT);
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
        packs.addRun(binColumns, runStart[block], next[block], first + runStart[block]);
      }
    }
    slices.encode(bin, new Span(first, length), Tile.ADD | Tile.FROM_WORK, true);
    bin.clear();
  }
}
