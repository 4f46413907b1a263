package org.sparsetune.internal.format.twophase;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** For each block of x, the runs of its entries that the first phase copies to the work buffer. */
final class PackLists {
  /** More blocks would make runs too short to be written at memory speed. */
  private static final int MAX_BLOCKS = 512;

  private final int cols;
  private final Target target;
  private final int shift;
  private final Streams[] open;
  private final List<List<Task>> full = new ArrayList<>();

  PackLists(int cols, Target target) {
    this.cols = cols;
    this.target = target;
    long cached = Math.min(1 << Character.SIZE, target.caches().l2Bytes() / 4 / Double.BYTES);
    long width = Math.max(cached, Math.ceilDiv(cols, MAX_BLOCKS));
    shift = Long.SIZE - Long.numberOfLeadingZeros(width - 1);
    open = new Streams[(cols >> shift) + 1];
    for (int block = 0; block < open.length; block++) {
      open[block] = new Streams();
      full.add(new ArrayList<>());
    }
  }

  /** Returns the task, if any, that copies columns from all over x to {@code destination}. */
  static List<Task> anywhere(int[] columns, int destination, TaskBuilder task) {
    if (columns.length == 0) {
      return List.of();
    }
    Streams streams = new Streams();
    writeRun(streams, columns, 0, columns.length, 0, destination);
    return List.of(
        task.firstPhaseTask(streams.take(PackLayout.PACK, IndexCode.U16, 0, 0, 0, 0, 0)));
  }

  int blocks() {
    return open.length;
  }

  int blockOf(int column) {
    return column >> shift;
  }

  /** Has columns [from, to), all of one block, copied. Any thread may call it. */
  void addRun(int[] columns, int from, int to, int destination, TaskBuilder task) {
    int block = blockOf(columns[from]);
    synchronized (open[block]) {
      writeRun(open[block], columns, from, to, block << shift, destination);
      if (open[block].indexSize >= target.taskEntries() / 4) {
        close(block, task);
      }
    }
  }

  private static void writeRun(
      Streams streams, int[] columns, int from, int to, int firstColumn, int destination) {
    int steps = Math.ceilDiv(to - from, Tile.HEIGHT);
    streams.reserve(3 + steps * Tile.HEIGHT, 0);
    streams.addIndex(steps);
    streams.addIndex(destination & Character.MAX_VALUE);
    streams.addIndex(destination >>> Character.SIZE);
    int[] index = streams.index;
    int at = streams.indexSize;
    for (int k = 0; k < to - from; k++) {
      index[at + k] = columns[from + k] - firstColumn;
    }
    streams.indexSize += steps * Tile.HEIGHT;
    Arrays.fill(index, at + to - from, streams.indexSize, columns[to - 1] - firstColumn);
    streams.count++;
  }

  private void close(int block, TaskBuilder task) {
    int first = block << shift;
    int width = Math.min(1 << shift, cols - first);
    // A block's later tiles nearly always follow its first on one thread.
    int warm = full.get(block).isEmpty() && open[block].indexSize >= width / 4 ? width : 0;
    Tile tile = open[block].take(PackLayout.PACK, IndexCode.U16, 0, 0, first, warm, 0);
    full.get(block).add(task.firstPhaseTask(tile));
  }

  /** Returns all tasks, in the order of x. */
  List<Task> tasks(TaskBuilder task) {
    for (int block = 0; block < open.length; block++) {
      if (open[block].count > 0) {
        close(block, task);
      }
      open[block] = new Streams();
    }
    return full.stream().flatMap(List::stream).toList();
  }
}
