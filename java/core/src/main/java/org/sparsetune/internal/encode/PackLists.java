package org.sparsetune.internal.encode;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;

/** For each block of x, the runs of its entries that the first phase copies to the work buffer. */
final class PackLists {
  /** More blocks would make runs too short to be written at memory speed. */
  private static final int MOST_BLOCKS = 512;

  private final int cols;
  private final Target target;
  private final int shift;
  private final Streams[] open;
  private final List<List<Tile>> full = new ArrayList<>();

  PackLists(int cols, Target target) {
    this.cols = cols;
    this.target = target;
    long cached = Math.min(1 << Character.SIZE, target.caches().l2Bytes() / 4 / Double.BYTES);
    long width = Math.max(cached, Math.ceilDiv(cols, MOST_BLOCKS));
    shift = Long.SIZE - Long.numberOfLeadingZeros(width - 1);
    open = new Streams[(cols >> shift) + 1];
    for (int block = 0; block < open.length; block++) {
      open[block] = new Streams();
      full.add(new ArrayList<>());
    }
  }

  /** Returns the tile, if any, that copies columns from all over x to {@code destination}. */
  static List<Tile> anywhere(int[] columns, int destination) {
    if (columns.length == 0) {
      return List.of();
    }
    Streams streams = new Streams();
    writeRun(streams, columns, 0, columns.length, 0, destination);
    return List.of(streams.take(Layout.PACK, IndexCode.U16, 0, 0, 0, 0));
  }

  int blocks() {
    return open.length;
  }

  int blockOf(int column) {
    return column >> shift;
  }

  /** Has columns [from, to), all of one block, copied. Any thread may call it. */
  void addRun(int[] columns, int from, int to, int destination) {
    int block = blockOf(columns[from]);
    synchronized (open[block]) {
      writeRun(open[block], columns, from, to, block << shift, destination);
      if (open[block].indexSize >= target.taskEntries() / 4) {
        close(block);
      }
    }
  }

  private static void writeRun(
      Streams streams, int[] columns, int from, int to, int firstColumn, int destination) {
    int steps = Math.ceilDiv(to - from, Layout.HEIGHT);
    streams.reserve(3 + steps * Layout.HEIGHT, 0);
    streams.addIndex(steps);
    streams.addIndex(destination & Character.MAX_VALUE);
    streams.addIndex(destination >>> Character.SIZE);
    for (int k = 0; k < steps * Layout.HEIGHT; k++) {
      streams.addIndex(columns[Math.min(from + k, to - 1)] - firstColumn);
    }
    streams.count++;
  }

  private void close(int block) {
    int first = block << shift;
    int width = Math.min(1 << shift, cols - first);
    // A block's later tiles nearly always follow its first on one thread.
    int warm = full.get(block).isEmpty() && open[block].indexSize >= width / 4 ? width : 0;
    full.get(block).add(open[block].take(Layout.PACK, IndexCode.U16, 0, first, warm, 0));
  }

  /** Returns all tiles, in the order of x. */
  List<Tile> tiles() {
    for (int block = 0; block < open.length; block++) {
      if (open[block].count > 0) {
        close(block);
      }
      open[block] = new Streams();
    }
    return full.stream().flatMap(List::stream).toList();
  }
}
