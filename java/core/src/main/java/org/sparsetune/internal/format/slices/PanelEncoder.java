package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Stores what it can of a panel in layouts that need no gather, and hands on the rest. */
public final class PanelEncoder {
  private static final int SAMPLED_SLICES = 16;
  private static final int SHORTEST_RUNS_ROW = 24;

  /** The share of a multiply's time that lining rows up must save to be worth its own. */
  private static final double MIN_SAVING = 0.03;

  private final Target target;
  private final boolean linesUp;
  private final int shortestRunsRow;
  private final GatherEncoder gathers;
  private final SharedSteps byDiagonal = new SharedSteps(1);
  private final SharedSteps byColumn = new SharedSteps(0);
  private final SliceWriter diagonals;
  private final SliceWriter columns;
  private final SliceWriter runs;
  private final Entries otherRows = new Entries();
  private final Entries remainder = new Entries();

  public PanelEncoder(TaskBuilder task) {
    target = task.target();
    linesUp = target.runs(SliceLayout.DIAGONALS) && task.columnsAscend();
    shortestRunsRow = target.ordered() ? Integer.MAX_VALUE : SHORTEST_RUNS_ROW;
    gathers = new GatherEncoder(task);
    diagonals = new SliceWriter(SliceLayout.DIAGONALS, task);
    columns = new SliceWriter(SliceLayout.COLUMNS, task);
    runs = new SliceWriter(SliceLayout.RUNS, task);
  }

  /** Emits tiles that add some entries to rows that are already set. */
  public void add(Entries rows) {
    gathers.encode(rows, Tile.ADD);
  }

  /** Emits tiles that set every row of the panel. */
  public void encode(Entries panel) {
    if (!linesUp || panel.size == 0) {
      gathers.encode(panel, 0);
      return;
    }
    // Steps stay within the panel's own columns, and so within x.
    int firstColumn = Integer.MAX_VALUE;
    int endColumn = 0;
    for (int r = 0; r < panel.rows; r++) {
      if (panel.length(r) > 0) {
        firstColumn = Math.min(firstColumn, panel.column[panel.start[r]]);
        endColumn = Math.max(endColumn, panel.column[panel.start[r + 1] - 1] + 1);
      }
    }
    firstColumn = Math.max(0, firstColumn - (Tile.HEIGHT - 1));
    boolean tryDiagonals = paysInSample(byDiagonal, panel, endColumn);
    boolean tryColumns = paysInSample(byColumn, panel, endColumn);
    otherRows.clear();
    remainder.clear();
    int unclaimed = 0;
    for (int r = 0; r < panel.rows; ) {
      int taken = 0;
      if (r % Tile.HEIGHT == 0 && (tryDiagonals || tryColumns) && panel.isSlice(r)) {
        taken = writeShared(panel, r, endColumn, tryDiagonals, tryColumns) ? Tile.HEIGHT : 0;
      }
      if (taken == 0 && panel.length(r) >= shortestRunsRow && writeRuns(panel, r, endColumn)) {
        taken = 1;
      }
      if (taken > 0) {
        otherRows.copyRows(panel, unclaimed, r);
        unclaimed = r + taken;
      }
      r += Math.max(1, taken);
    }
    diagonals.emit(0, panel.row[0], firstColumn, 0);
    columns.emit(0, panel.row[0], firstColumn, 0);
    runs.emit(0, panel.row[0], firstColumn, 0);
    if (unclaimed > 0) {
      otherRows.copyRows(panel, unclaimed, panel.rows);
    }
    gathers.encode(unclaimed > 0 ? otherRows : panel, 0);
    add(remainder);
  }

  /** Lining rows up costs several multiplies, so a panel where it seldom pays skips it. */
  private boolean paysInSample(SharedSteps steps, Entries panel, int endColumn) {
    int slices = panel.rows / Tile.HEIGHT;
    int samples = Math.min(SAMPLED_SLICES, Math.ceilDiv(slices, 4));
    double gathered = 0;
    double saved = 0;
    for (int i = 0; i < samples; i++) {
      int r = Tile.HEIGHT * (int) ((i + Sample.OFFSET) * slices / samples);
      double cost = gatherCost(panel, r);
      gathered += cost;
      saved += Math.max(0, cost - steps.price(panel, r, endColumn, target));
    }
    return saved > MIN_SAVING * gathered;
  }

  private static double gatherCost(Entries panel, int r) {
    return panel.start[r + Tile.HEIGHT] - panel.start[r] + Tile.HEIGHT * Costs.SCATTERED_ROW;
  }

  private boolean writeShared(
      Entries panel, int r, int endColumn, boolean tryDiagonals, boolean tryColumns) {
    double never = Double.POSITIVE_INFINITY;
    double diagonalCost = tryDiagonals ? byDiagonal.price(panel, r, endColumn, target) : never;
    double columnCost = tryColumns ? byColumn.price(panel, r, endColumn, target) : never;
    if (Math.min(diagonalCost, columnCost) >= gatherCost(panel, r)) {
      return false;
    }
    if (diagonalCost <= columnCost) {
      byDiagonal.write(panel, r, diagonals, remainder);
    } else {
      byColumn.write(panel, r, columns, remainder);
    }
    return true;
  }

  /** Writes a row as runs of eight columns, if those are full enough. */
  private boolean writeRuns(Entries panel, int r, int endColumn) {
    int length = panel.length(r);
    double affordable =
        Math.min(
            (length - Costs.ROW_REDUCTION) / Costs.sharedStep(target, true),
            length / (Costs.leastFill(target) * Tile.HEIGHT));
    int steps = 0;
    for (int k = panel.start[r], covered = 0; k < panel.start[r + 1]; k++) {
      if (panel.column[k] >= covered) {
        covered = panel.column[k] + Tile.HEIGHT;
        if (++steps > affordable) {
          return false;
        }
      }
    }
    int at = runs.begin(steps, length) - Tile.HEIGHT;
    Streams streams = runs.streams;
    streams.addIndex(panel.row[r]);
    for (int k = panel.start[r], run = -Tile.HEIGHT; k < panel.start[r + 1]; k++) {
      if (panel.column[k] >= run + Tile.HEIGHT) {
        run = Math.min(panel.column[k], endColumn - Tile.HEIGHT);
        streams.addIndex(run);
        at += Tile.HEIGHT;
      }
      streams.sources[at + panel.column[k] - run] = panel.source[k];
    }
    return true;
  }
}
