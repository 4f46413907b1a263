package org.sparsetune.internal.format.twophase;

import java.util.Arrays;
import org.sparsetune.internal.format.slices.GatheredSlices;
import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Encodes the tasks of a {@link TwoPhaseStrategy}. Each entry is hot, clustered or binned. */
final class TwoPhaseEncoder implements Strategy.RangeEncoder {
  /** A panel that uses a stretch of 512 columns this often reads it where it lies. */
  private static final int CLUSTER_SHIFT = 9;

  private static final int CLUSTER_USES = 128;

  private final TaskBuilder task;
  private final HotColumns hotColumns;
  private final Bins bins;
  private final PanelEncoder panels;
  private final GatheredSlices slices;

  private final int[] clusterUses;
  private final Entries clustered = new Entries();
  private final Entries hot = new Entries();

  TwoPhaseEncoder(TaskBuilder task, HotColumns hotColumns, Bins bins, int cols) {
    this.task = task;
    this.hotColumns = hotColumns;
    this.bins = bins;
    panels = new PanelEncoder(task);
    slices = new GatheredSlices(task);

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
    bins.close();
  }

  private void classify(Entries panel) {
    countUses(panel);
    clustered.clear();
    clustered.reserve(panel.size);
    hot.clear();
    hot.reserve(panel.size);
    bins.open.reserve(panel.size);
    for (int r = 0; r < panel.rows; r++) {
      classifyRow(panel, r, bins.open);
      bins.closeIfFull();
    }
  }

  private void countUses(Entries panel) {
    Arrays.fill(clusterUses, 0);
    for (int k = 0; k < panel.size; k++) {
      clusterUses[panel.column[k] >> CLUSTER_SHIFT]++;
    }
  }

  private void classifyRow(Entries panel, int r, Entries bin) {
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
  }
}
