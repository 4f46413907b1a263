package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.RowPieces;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Stores what it can of a panel in layouts that need no gather, and hands on the rest. */
public final class PanelEncoder {
  private static final int SAMPLED_SLICES = 16;
  private static final int SLICES_PER_SAMPLE = 8;
  private static final double NEVER = Double.POSITIVE_INFINITY;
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
  private final RowPieces pieces = new RowPieces();
  private final Entries remainder = new Entries();
  private boolean triesDiagonals;
  private boolean triesColumns;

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
    gathers.encode(rows, pieces.setAll(rows), Span.of(rows), Tile.ADD);
  }

  /** Emits tiles that set every row of the panel. */
  public void encode(Entries panel) {
    Span span = Span.of(panel);
    if (!linesUp || panel.size == 0) {
      gathers.encode(panel, pieces.setAll(panel), span, 0);
      return;
    }
    // Steps stay within the panel's own columns, and so within x.
    chooseLayouts(panel, span.end());
    remainder.clear();
    boolean claimsAny = claimRows(panel, span.end());
    int origin = Math.max(0, span.first() - (Tile.HEIGHT - 1));
    diagonals.emit(panel.row[0], origin);
    columns.emit(panel.row[0], origin);
    runs.emit(panel.row[0], origin);
    gathers.encode(panel, pieces, claimsAny ? Span.ofAscending(panel.column, pieces) : span, 0);
    add(remainder);
  }

  /** Writes the rows that need no gather, lists the others, and returns whether it wrote any. */
  private boolean claimRows(Entries panel, int endColumn) {
    pieces.clear(panel.rows);
    int unclaimed = 0;
    for (int r = 0; r < panel.rows; r += Tile.HEIGHT) {
      int end = Math.min(r + Tile.HEIGHT, panel.rows);
      if ((triesDiagonals || triesColumns) && writeShared(panel, r, endColumn)) {
        pieces.addRows(panel, unclaimed, r);
        unclaimed = end;
      } else if (panel.start[end] - panel.start[r] >= shortestRunsRow) {
        unclaimed = claimRuns(panel, r, end, unclaimed, endColumn);
      }
    }
    pieces.addRows(panel, unclaimed, panel.rows);
    return unclaimed > 0;
  }

  /** Tries rows [from, to) as runs, and returns the first row after the last that was claimed. */
  private int claimRuns(Entries panel, int from, int to, int unclaimed, int endColumn) {
    for (int r = from; r < to; r++) {
      if (panel.length(r) >= shortestRunsRow
          && looksDense(panel, r)
          && writeRuns(panel, r, endColumn)) {
        pieces.addRows(panel, unclaimed, r);
        unclaimed = r + 1;
      }
    }
    return unclaimed;
  }

  /** Lining rows up costs many multiplies, so a panel tries only the ways that pay in a sample. */
  private void chooseLayouts(Entries panel, int endColumn) {
    int slices = panel.rows / Tile.HEIGHT;
    int samples = Math.min(SAMPLED_SLICES, Math.ceilDiv(slices, SLICES_PER_SAMPLE));
    double gathered = 0;
    double withDiagonals = 0;
    double withColumns = 0;
    double withBoth = 0;
    for (int i = 0; i < samples; i++) {
      int r = Tile.HEIGHT * (int) ((i + Sample.OFFSET) * slices / samples);
      double cost = gatherCost(panel, r);
      double diagonalCost = Math.min(cost, sampledPrice(byDiagonal, panel, r, endColumn));
      double columnCost = Math.min(cost, sampledPrice(byColumn, panel, r, endColumn));
      gathered += cost;
      withDiagonals += diagonalCost;
      withColumns += columnCost;
      withBoth += Math.min(diagonalCost, columnCost);
    }
    double least = MIN_SAVING * gathered;
    double withOne = Math.min(withDiagonals, withColumns);
    boolean triesBoth = withOne - withBoth > least;
    boolean triesOne = gathered - withOne > least;
    triesDiagonals = triesBoth || (triesOne && withDiagonals <= withColumns);
    triesColumns = triesBoth || (triesOne && withDiagonals > withColumns);
    if (triesDiagonals || triesColumns) {
      (withDiagonals <= withColumns ? diagonals : columns).streams.reserve(0, panel.size);
    }
  }

  private double sampledPrice(SharedSteps steps, Entries panel, int r, int endColumn) {
    return steps.looksAlike(panel, r) ? steps.price(panel, r, endColumn, target) : NEVER;
  }

  private static double gatherCost(Entries panel, int r) {
    return panel.start[r + Tile.HEIGHT] - panel.start[r] + Tile.HEIGHT * Costs.SCATTERED_ROW;
  }

  private boolean writeShared(Entries panel, int r, int endColumn) {
    if (!Tile.isSlice(panel.row, panel.rows, r)) {
      return false;
    }
    double diagonalCost = triesDiagonals ? byDiagonal.price(panel, r, endColumn, target) : NEVER;
    double columnCost = triesColumns ? byColumn.price(panel, r, endColumn, target) : NEVER;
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

  /** Returns whether six entries lie within two runs, a third or two thirds along a row. */
  private static boolean looksDense(Entries panel, int r) {
    int early = panel.start[r] + panel.length(r) / 3;
    int late = early + panel.length(r) / 3;
    int[] column = panel.column;
    return Math.min(column[early + 5] - column[early], column[late + 5] - column[late])
        < 2 * Tile.HEIGHT;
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
    int at = runs.begin(panel.row[r], steps, length) - Tile.HEIGHT;
    Streams streams = runs.streams;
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
