package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.NearTwins;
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
  private final NearTwins twins;

  /** The blocks of a block row that stand for their twins too. */
  private int[] mirrored = {};

  /** Whether the task's twins may differ. */
  private boolean corrects;

  BlockEncoder(BlockStrategy strategy, Csr matrix, TaskBuilder task) {
    this.strategy = strategy;
    this.matrix = matrix;
    this.task = task;
    blockSize = strategy.blockSize();
    panels = new PanelEncoder(task);
    blocks = new FullBlocks(blockSize);
    twins = new NearTwins(blockSize, task.values(), this::writeStray);
  }

  @Override
  public void encode(int from, int to) {
    boolean mirrors = strategy.mirrored() && task.mayMirror(from, to);
    corrects = strategy.mirrored() && task.mayCorrect(from, to);
    twins.begin(corrects ? (to - from) / blockSize : 0);
    int mirrorEnd = mirrors || corrects ? to - (to - from) % blockSize : from;
    task.forEachPanel(from, to, panel -> encodePanel(panel, from, mirrorEnd));
  }

  /** Blocks with both row and column in [from, mirrorEnd) are stored once for two. */
  private void encodePanel(Entries panel, int from, int mirrorEnd) {
    remainder.clear();
    remainder.reserve(panel.size);
    int r = 0;
    for (; r + blockSize <= panel.rows; r += blockSize) {
      blocks.find(panel, r);
      if (corrects) {
        twins.load(panel, r, r + blockSize);
        twins.open(panel.row[r] / blockSize);
        writeBlockRow(panel, r, from, mirrorEnd);
        twins.close(panel.row[r] / blockSize);
      } else {
        writeBlockRow(panel, r, from, mirrorEnd);
      }
      blocks.copyOtherEntries(panel, r, remainder);
    }
    remainder.copyRows(panel, r, panel.rows);
    // The remainder sets the rows. Mirrored blocks reach back only to rows that are already set.
    panels.encode(remainder);
    if (streams.count > 0) {
      // A block's indices count from the task's first row, which x may not have.
      int origin = Math.min(from, matrix.cols());
      if (corrects) {
        appendCorrections();
      }
      streams.reserve(0, 1);
      streams.addPadding(1); // the kernel reads four values for a block row of three
      task.emit(streams.take(BlockLayout.BLOCKS, IndexCode.I32, Tile.ADD, 0, origin, 0, blockSize));
    }
  }

  private void writeBlockRow(Entries panel, int r, int from, int mirrorEnd) {
    int row = from + panel.row[r];
    streams.reserve(3 + blocks.count(), blocks.count() * blockSize * blockSize);
    mirrored = mirrored.length < blocks.count() ? new int[2 * blocks.count()] : mirrored;
    int header = streams.indexSize;
    streams.indexSize += 3;
    int plain = 0;
    int pairs = 0;
    for (int b = 0; b < blocks.count(); b++) {
      int column = blocks.column(b);
      boolean inSquare = column >= from && column < mirrorEnd && column != row;
      if (inSquare && column > row) {
        if (corrects) {
          twins.defer(
              panel.row[r] / blockSize,
              (column - from) / blockSize,
              blocks.positions(),
              b * blockSize);
        }
      } else if (inSquare
          && (!corrects
              || twins.pair((column - from) / blockSize, blocks.positions(), b * blockSize))) {
        mirrored[pairs++] = b;
      } else {
        writeBlock(panel, b, from);
        plain++;
      }
    }
    for (int i = 0; i < pairs; i++) {
      writeBlock(panel, mirrored[i], from);
    }
    streams.index[header] = panel.row[r];
    streams.index[header + 1] = plain;
    streams.index[header + 2] = pairs;
    streams.entries += (plain + 2 * pairs) * blockSize * blockSize;
    streams.count++;
  }

  /** Writes a block as a block row of its own. */
  private void writeStray(int node, int column, int[] sources, int first) {
    streams.reserve(4, blockSize * blockSize);
    streams.addIndex(node * blockSize);
    streams.addIndex(1);
    streams.addIndex(0);
    streams.addIndex(column * blockSize);
    for (int k = 0; k < blockSize * blockSize; k++) {
      streams.sources[streams.slots++] = sources[first + k / blockSize] + k % blockSize;
    }
    streams.entries += blockSize * blockSize;
    streams.count++;
  }

  /** They lie two to an int, with room for the kernel to read four for a block's last row. */
  private void appendCorrections() {
    int pairs = streams.entries - streams.slots;
    int words = pairs == 0 ? 0 : pairs / 2 + 1;
    char[] corrections = twins.takeCorrections();
    streams.reserve(words, 0);
    streams.codes = streams.indexSize;
    for (int i = 0; i < words; i++) {
      streams.addIndex(corrections[2 * i] | corrections[2 * i + 1] << Character.SIZE);
    }
  }

  private void writeBlock(Entries panel, int block, int from) {
    streams.addIndex(blocks.column(block) - Math.min(from, matrix.cols()));
    blocks.copySources(panel, block, streams);
  }
}
