package org.sparsetune.internal.format.renumbered;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Numbering;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.TaskCuts;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.runtime.Cells;

/**
 * A square matrix in a breadth-first numbering, read from its own arrays with no copy. Each row
 * keeps the order of its entries, and so the order of its sum.
 */
public final class Renumbering implements Numbering {
  /** Rows are fetched so many at a time, since each is a miss. */
  private static final int BATCH = 64;

  /** Longer chunks make the moves no quicker, and the multiply slower. */
  private static final int CHUNK_NODES = 1024;

  private static final int MOVE_TASK_ROWS = 1 << 15;

  private final CsrCells a;
  private final Permutation permutation;
  private final int[] order;
  private final int[] place;
  private final int[] rowStart;

  /** Takes how many consecutive unknowns form a node, and stay together. */
  public Renumbering(Csr matrix, int blockSize) {
    a = new CsrCells(matrix);
    permutation =
        sortedWithinChunks(BreadthFirst.order(matrix, blockSize), CHUNK_NODES * blockSize);
    order = permutation.oldIndices();
    place = permutation.newIndices();
    rowStart = new int[order.length + 1];
    for (int row = 0; row < order.length; row++) {
      rowStart[place[row] + 1] = a.rowLength(row);
    }
    for (int row = 0; row < order.length; row++) {
      rowStart[row + 1] += rowStart[row];
    }
  }

  /** Restores the matrix's own order within each chunk, so that moves use whole cache lines. */
  private static Permutation sortedWithinChunks(Permutation found, int chunk) {
    int[] next = new int[Math.ceilDiv(found.size(), chunk)];
    for (int i = 0; i < next.length; i++) {
      next[i] = i * chunk;
    }
    int[] place = new int[found.size()];
    for (int row = 0; row < place.length; row++) {
      place[row] = next[found.newOf(row) / chunk]++;
    }
    return Permutation.ofNewIndices(place);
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
    for (int row = from; row < to; row++) {
      if ((row - from) % BATCH == 0) {
        into.fetched += fetch(row, Math.min(to, row + BATCH));
      }
      append(order[row], into);
      into.endRow(row - firstRow);
    }
    into.renumber(start, place);
  }

  private void append(int row, Entries into) {
    int[] column = into.column;
    int[] source = into.source;
    int size = into.size;
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
      column[size] = a.column(k);
      source[size++] = (int) k;
    }
    into.size = size;
  }

  private long fetch(int from, int to) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      sum += a.rowStart(order[row]);
    }
    for (int row = from; row < to; row++) {
      long first = a.rowStart(order[row]);
      sum += a.touchColumns(first, first + rowStart[row + 1] - rowStart[row]);
    }
    return sum;
  }

  /** Returns the tasks that copy x to the start of the work buffer, in this numbering. */
  public List<Task> movesIn(TaskBuilder builder) {
    return moves(order, true, 0, builder);
  }

  /** Returns the tasks that make y from the sums at a place in the work buffer. */
  public List<Task> movesOut(int sums, TaskBuilder builder) {
    return moves(place, false, sums, builder);
  }

  private static List<Task> moves(int[] index, boolean toWork, int column, TaskBuilder builder) {
    int[] first =
        TaskCuts.cut(index.length, row -> row, MOVE_TASK_ROWS, builder.target().threads(), 1, 0);
    List<Task> tasks = new ArrayList<>();
    for (int t = 0; t + 1 < first.length; t++) {
      int rows = first[t + 1] - first[t];
      int[] part = Arrays.copyOfRange(index, first[t], first[t + 1]);
      Tile tile =
          new Tile(
              MoveLayout.MOVE,
              IndexCode.I32,
              ValueCode.PLAIN,
              0,
              rows,
              0,
              column,
              0,
              0,
              0,
              part,
              new int[0],
              0);
      tasks.add(new Task(first[t], rows, !toWork, toWork, builder.storeAlone(tile)));
    }
    return tasks;
  }
}
