package org.sparsetune.internal.encode;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.matrix.CsrStorage;

/** One thread's means of encoding: it reads panels of rows and collects the tiles made of them. */
public final class Workspace {
  /** Rows are sorted within a panel. Larger panels pad less but scatter their use of x and y. */
  static final int PANEL_ROWS = 4096;

  private final CsrStorage matrix;
  private final Target target;
  private final SplitRows splitRows;
  private final int alignment;
  private final Entries panel = new Entries();
  private final List<Tile> tiles = new ArrayList<>();
  private final boolean packs;
  private @Nullable PanelTally tally;

  /** Each panel that this thread has encoded. */
  final List<PanelTally> tallies = new ArrayList<>();

  Workspace(CsrStorage matrix, Target target, SplitRows splitRows, Strategy strategy) {
    this.matrix = matrix;
    this.target = target;
    this.splitRows = splitRows;
    alignment = strategy.rowAlignment();
    packs = strategy.needs() == Layout.PACK;
  }

  Target target() {
    return target;
  }

  boolean hasSplitRow(int from, int to) {
    return splitRows.nextFrom(from) < to;
  }

  void forEachPanel(int from, int to, Consumer<Entries> action) {
    forEachPanel(from, to, PANEL_ROWS, target.taskEntries(), action);
  }

  /** Reads rows [from, to) panel by panel, numbered from {@code from}. Split rows appear empty. */
  void forEachPanel(int from, int to, int maxRows, int maxEntries, Consumer<Entries> action) {
    for (int first = from, end; first < to; first = end) {
      int limit = (int) Math.min(to, (long) first + maxRows);
      long full = matrix.rowStart(first) + maxEntries;
      end = CsrStorage.firstRowReaching(full, first + 1, limit, matrix::rowStart);
      end = (int) Math.min(to, first + Math.ceilDiv((long) end - first, alignment) * alignment);
      panel.clear();
      for (int row = first; row < end; row++) {
        int split = Math.min(splitRows.nextFrom(row), end);
        panel.readRows(matrix, row, split, from);
        if (split < end) {
          panel.endRow(split - from);
        }
        row = split;
      }
      PanelTally open = new PanelTally(first, end - first);
      tally = open;
      action.accept(panel);
      tally = null;
      if (packs) {
        open.countRestAsPacked(panel.size);
      }
      tallies.add(open);
    }
  }

  void emit(Tile tile) {
    tiles.add(tile);
    if (tally != null) {
      tally.count(tile);
    }
  }

  /** Returns the tiles emitted since the last call. */
  List<Tile> takeTiles() {
    List<Tile> taken = List.copyOf(tiles);
    tiles.clear();
    return taken;
  }
}
