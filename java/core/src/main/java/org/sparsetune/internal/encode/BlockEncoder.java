package org.sparsetune.internal.encode;

import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.matrix.CsrStorage;

/** Encodes the tasks of a {@link BlockStrategy}. */
final class BlockEncoder implements Strategy.RangeEncoder {
  private final BlockStrategy strategy;
  private final CsrStorage matrix;
  private final Workspace workspace;
  private final PanelEncoder panels;
  private final FullBlocks blocks;
  private final int side;
  private final Streams streams = new Streams();
  private final Entries remainder = new Entries();

  BlockEncoder(BlockStrategy strategy, CsrStorage matrix, Workspace workspace) {
    this.strategy = strategy;
    this.matrix = matrix;
    this.workspace = workspace;
    side = strategy.side();
    panels = new PanelEncoder(workspace);
    blocks = new FullBlocks(side);
  }

  @Override
  public void encode(int from, int to) {
    boolean mirrors =
        strategy.mirrored() && !workspace.hasSplitRow(from, to) && Symmetry.holds(matrix, from, to);
    int mirrorEnd = mirrors ? to - (to - from) % side : from;
    workspace.forEachPanel(from, to, panel -> encodePanel(panel, from, mirrorEnd));
  }

  /** Blocks with both row and column in [from, mirrorEnd) are stored once for two. */
  private void encodePanel(Entries panel, int from, int mirrorEnd) {
    remainder.clear();
    remainder.reserve(panel.size);
    int r = 0;
    for (; r + side <= panel.rows; r += side) {
      blocks.find(panel, r);
      writeBlockRow(panel, r, from, mirrorEnd);
      blocks.copyOtherEntries(panel, r, remainder);
    }
    remainder.copyRows(panel, r, panel.rows);
    // The remainder sets the rows. Mirrored blocks reach back only to rows that are already set.
    panels.encode(remainder);
    if (streams.count > 0) {
      // A block's indices count from the task's first row, which x may not have.
      int origin = Math.min(from, matrix.cols());
      workspace.emit(streams.take(Layout.BLOCKS, IndexCode.I32, Tile.ADD, origin, 0, side));
    }
  }

  private void writeBlockRow(Entries panel, int r, int from, int mirrorEnd) {
    int row = from + panel.row[r];
    streams.reserve(3 + blocks.count(), blocks.count() * side * side);
    int header = streams.indexSize;
    streams.indexSize += 3;
    streams.index[header] = panel.row[r];
    for (int pass = 1; pass <= 2; pass++) {
      int written = 0;
      for (int b = 0; b < blocks.count(); b++) {
        int column = blocks.column(b);
        boolean paired = column >= from && column < mirrorEnd && column != row;
        if (pass == 1 ? !paired : paired && column < row) {
          streams.addIndex(column - Math.min(from, matrix.cols()));
          blocks.copyValues(panel, b, streams);
          written++;
        }
      }
      streams.index[header + pass] = written;
      streams.entries += pass * written * side * side;
    }
    streams.count++;
  }
}
