package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.matrix.Csr;

/** Encodes the tasks of a {@link BlockStrategy}. */
final class BlockEncoder implements Strategy.RangeEncoder {
  private final BlockStrategy strategy;
  private final Csr matrix;
  private final TaskBuilder task;
  private final PanelEncoder panels;
  private final FullBlocks blocks;
  private final int blockSize;
  private final Streams streams = new Streams();
  private final Entries remainder = new Entries();

  BlockEncoder(BlockStrategy strategy, Csr matrix, TaskBuilder task) {
    this.strategy = strategy;
    this.matrix = matrix;
    this.task = task;
    blockSize = strategy.blockSize();
    panels = new PanelEncoder(task);
    blocks = new FullBlocks(blockSize);
  }

  @Override
  public void encode(int from, int to) {
    boolean mirrors = strategy.mirrored() && task.mayMirror(from, to);
    int mirrorEnd = mirrors ? to - (to - from) % blockSize : from;
    task.forEachPanel(from, to, panel -> encodePanel(panel, from, mirrorEnd));
  }

  /** Blocks with both row and column in [from, mirrorEnd) are stored once for two. */
  private void encodePanel(Entries panel, int from, int mirrorEnd) {
    remainder.clear();
    remainder.reserve(panel.size);
    int r = 0;
    for (; r + blockSize <= panel.rows; r += blockSize) {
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
      streams.reserve(0, 1);
      streams.addPadding(1); // the kernel reads four values for a block row of three
      task.emit(streams.take(BlockLayout.BLOCKS, IndexCode.I32, Tile.ADD, 0, origin, 0, blockSize));
    }
  }

  private void writeBlockRow(Entries panel, int r, int from, int mirrorEnd) {
    int row = from + panel.row[r];
    streams.reserve(3 + blocks.count(), blocks.count() * blockSize * blockSize);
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
          blocks.copySources(panel, b, streams);
          written++;
        }
      }
      streams.index[header + pass] = written;
      streams.entries += pass * written * blockSize * blockSize;
    }
    streams.count++;
  }
}
