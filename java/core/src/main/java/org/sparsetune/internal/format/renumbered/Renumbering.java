package org.sparsetune.internal.format.renumbered;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Numbering;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.TaskCuts;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.order.Permutation;

/**
 * A square matrix in a breadth-first numbering, read from its own arrays with no copy. Each row
 * keeps the order of its entries, and so the order of its sum.
 */
public final class Renumbering implements Numbering {
  /** A mirrored task is so many times the reach. About one pair in as many then couples two. */
  public static final int REACHES_PER_TASK = 16;

  /** Longer chunks make the moves no quicker, and the multiply slower. */
  private static final int CHUNK_NODES = 1024;

  private static final int MOVE_TASK_ROWS = 1 << 15;

  private static final int PROBES = 64;

  private final RowCells a;
  private final Permutation permutation;
  private final int[] order;
  private final int[] place;
  private final int[] rowStart;

  /** Takes how many consecutive unknowns form a node, and stay together. */
  public Renumbering(Csr matrix, int blockSize, int threads) {
    a = new RowCells(matrix);
    Permutation found = BreadthFirst.order(matrix, blockSize, threads);
    order = found.oldIndices();
    place = found.newIndices();
    rowStart = new int[order.length + 1];
    sortWithinChunks(CHUNK_NODES * blockSize, threads);
    Ints.accumulate(rowStart);
    permutation = Permutation.of(order, place);
  }

  /**
   * Restores the matrix's own order within each chunk, so that moves use whole cache lines, and
   * notes each row's length. It is a counting sort, with a counter for each range and chunk.
   */
  private void sortWithinChunks(int chunk, int threads) {
    Partition ranges = new Partition(order.length, _ -> 0, threads, 1);
    int[][] next = new int[ranges.count()][Math.ceilDiv(order.length, chunk)];
    ranges.run((from, to, range) -> count(from, to, chunk, next[range]));
    int[] free = new int[next[0].length];
    for (int[] counts : next) {
      for (int c = 0; c < counts.length; c++) {
        int count = counts[c];
        counts[c] = c * chunk + free[c];
        free[c] += count;
      }
    }
    ranges.run((from, to, range) -> move(from, to, chunk, next[range]));
  }

  private void count(int from, int to, int chunk, int[] counts) {
    for (int row = from; row < to; row++) {
      counts[place[row] / chunk]++;
    }
  }

  private void move(int from, int to, int chunk, int[] next) {
    for (int row = from; row < to; row++) {
      int at = next[place[row] / chunk]++;
      place[row] = at;
      order[at] = row;
      rowStart[at + 1] = a.rowLength(row);
    }
  }

  /** Sources are ints that count from the matrix's start, and so are places in the work buffer. */
  public static boolean isPossible(Csr matrix, int blockSize) {
    return matrix.rows() == matrix.cols()
        && matrix.rows() % blockSize == 0
        && matrix.nonzeros() + 4L * matrix.rows() < Integer.MAX_VALUE;
  }

  public Permutation order() {
    return permutation;
  }

  /** Returns about how many entries lie between an entry and its twin. */
  public long reachInEntries() {
    long sum = 0;
    int count = 0;
    for (int i = 0; i < Math.min(PROBES, order.length); i++) {
      int row = (int) ((i + Sample.OFFSET) * order.length / PROBES);
      for (int k = 0; k < Math.min(PROBES, a.rowLength(order[row])); k++, count++) {
        sum += Math.abs(rowStart[place[a.column(a.rowStart(order[row]) + k)]] - rowStart[row]);
      }
    }
    return sum / Math.max(1, count);
  }

  @Override
  public long rowStart(int row) {
    return rowStart[row];
  }

  @Override
  public long base(int firstRow) {
    return 0;
  }

  @Override
  public boolean isGiven() {
    return false;
  }

  @Override
  public void read(int from, int to, int firstRow, long base, Entries into) {
    into.reserve(rowStart[to] - rowStart[from]);
    int start = into.size;
    for (int next = from; next < to; ) {
      next = into.gather(a, order, next, to, firstRow);
    }
    into.renumber(start, place);
  }

  /** Returns the makers of the tasks that copy x to the start of the work buffer, in this order. */
  public List<Function<TaskBuilder, Task>> movesIn(int threads) {
    return moves(order, true, 0, threads);
  }

  /** Returns those of the tasks that make y from the sums at a place in the work buffer. */
  public List<Function<TaskBuilder, Task>> movesOut(int sums, int threads) {
    return moves(place, false, sums, threads);
  }

  private static List<Function<TaskBuilder, Task>> moves(
      int[] index, boolean toWork, int column, int threads) {
    int[] first = TaskCuts.cut(index.length, row -> row, MOVE_TASK_ROWS, threads, 1, 0);
    List<Function<TaskBuilder, Task>> tasks = new ArrayList<>();
    for (int t = 0; t + 1 < first.length; t++) {
      int from = first[t];
      int to = first[t + 1];
      tasks.add(
          builder -> {
            Tile tile = moveTile(Arrays.copyOfRange(index, from, to), column);
            return new Task(from, to - from, !toWork, toWork, builder.storeAlone(tile));
          });
    }
    return tasks;
  }

  private static Tile moveTile(int[] index, int column) {
    return new Tile(
        MoveLayout.MOVE,
        IndexCode.I32,
        ValueCode.PLAIN,
        0,
        index.length,
        0,
        column,
        0,
        0,
        0,
        index,
        index.length,
        new int[0],
        0,
        0);
  }
}
