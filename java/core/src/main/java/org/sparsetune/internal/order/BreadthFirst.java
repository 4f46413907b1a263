package org.sparsetune.internal.order;

import java.util.Arrays;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/**
 * Orders the unknowns of a square matrix breadth first, after Cuthill and McKee (1969) but without
 * their sorting by degree. A row's columns then lie in its own level of the search and the two
 * beside it, however a mesher numbered them.
 *
 * <p>Nearly all the time goes to reading rows, so the threads share the waiting nodes and list the
 * neighbours that are not yet queued. The caller then queues those lists in turn. The order thus
 * follows from the pattern alone.
 */
public final class BreadthFirst {
  /** So many nodes take a thread a few microseconds. */
  private static final int LEAST_SHARE = 48;

  private static final int LARGEST_SHARE = 1024;
  private static final int RECENT_NODES = 2048;

  private static final int MIN_ROWS = 10_000;
  private static final int SAMPLES = 256;

  /** A column is far if it lies more than the rows over this from the diagonal. */
  private static final int FAR_SHARE = 12;

  private final RowCells a;
  private final int side;

  /** Each node stands for its first unknown. */
  private final int[] queue;

  private final long[] isQueued;
  private final Scratch<Scout> scouts;
  private final int threads;
  private int size;

  private BreadthFirst(Csr matrix, int side, int threads) {
    a = new RowCells(matrix);
    this.side = side;
    this.threads = Workers.members(threads);
    queue = new int[matrix.rows() / side + 1];
    isQueued = new long[matrix.rows() / Long.SIZE + 1];
    scouts = new Scratch<>(threads, Scout::new);
  }

  /**
   * Returns the order of a square matrix.
   *
   * @param side how many consecutive unknowns form a node, and stay together; it divides the rows
   */
  public static Permutation order(Csr matrix, int side, int threads) {
    int[] nodes = new BreadthFirst(matrix, side, threads).search();
    int[] oldOfNew = new int[matrix.rows()];
    int[] newOfOld = new int[matrix.rows()];
    new Passes(threads)
        .each(
            matrix.rows(),
            row -> {
              oldOfNew[row] = side == 1 ? nodes[row] : nodes[row / side] + row % side;
              newOfOld[oldOfNew[row]] = row;
            });
    return Permutation.of(oldOfNew, newOfOld);
  }

  /** Returns that order if it would pay, and otherwise the identity. */
  public static Permutation ifWorthwhile(Csr matrix, int side, int threads) {
    return isWorthwhile(matrix)
        ? order(matrix, side, threads)
        : Permutation.identity(matrix.rows());
  }

  /** Returns whether a matrix is large, and its rows reach so far that an order would pay. */
  public static boolean isWorthwhile(Csr matrix) {
    RowCells a = new RowCells(matrix);
    int far = 0;
    for (long sample = 0; matrix.rows() >= MIN_ROWS && sample < SAMPLES; sample++) {
      int row = (int) ((2 * sample + 1) * matrix.rows() / (2 * SAMPLES));
      if (a.rowLength(row) > 0) {
        int reach = Math.max(row - a.column(a.rowStart(row)), a.column(a.rowEnd(row) - 1) - row);
        far += reach > matrix.rows() / FAR_SHARE ? 1 : 0;
      }
    }
    return far > SAMPLES / FAR_SHARE;
  }

  private int[] search() {
    int[] root = {0};
    for (int next = 0; size < queue.length - 1; ) {
      if (next < size) {
        next = visitFrom(next);
      } else {
        enqueue(root, 1);
        root[0] += side;
      }
    }
    return queue;
  }

  /** Visits some of the waiting nodes, and returns the place of the first that still waits. */
  private int visitFrom(int next) {
    int used = Workers.threadsFor(size - next, LEAST_SHARE, threads);
    int count = Math.min(size - next, used * LARGEST_SHARE);
    Workers.run(
        (share, _) ->
            scouts
                .of(share)
                .visitAll(
                    next + (int) ((long) count * share / used),
                    next + (int) ((long) count * (share + 1) / used)),
        0,
        used,
        used);
    for (int share = 0; share < used; share++) {
      Scout scout = scouts.of(share);
      enqueue(scout.found, scout.count);
    }
    return next + count;
  }

  /** Does not branch on whether a node is new, since no processor could predict that. */
  private void enqueue(int[] nodes, int count) {
    int end = size;
    for (int i = 0; i < count; i++) {
      int node = nodes[i];
      queue[end] = node;
      end += isNew(node);
      isQueued[node >> 6] |= 1L << node;
    }
    size = end;
  }

  private int isNew(int node) {
    return (int) (~isQueued[node >> 6] >>> node) & 1;
  }

  /** Lists the new neighbours of one share of the waiting nodes. */
  final class Scout {
    int[] found = {};
    int count;

    /** Nodes that it met lately, each plus 1. They spare the caller most repeats. */
    private final int[] recent = new int[RECENT_NODES];

    private final RowPanel rows = new RowPanel();

    void visitAll(int from, int to) {
      count = 0;
      while (from < to) {
        from = rows.gatherColumns(a, queue, from, to);
        int most = Math.addExact(count, rows.entries());
        if (found.length < most) {
          found = Arrays.copyOf(found, Math.max(most, 2 * count));
        }
        for (int i = 0, step = side == 1 ? rows.rows : 1; i < rows.rows; i += step) {
          list(rows.columns, rows.start[i], rows.start[i + step]);
        }
      }
    }

    /** Takes a row of a node, or any number of rows of single unknowns. */
    private void list(int[] columns, int from, int to) {
      int listed = count;
      for (int k = from; k < to; k += side) {
        int node = side == 1 ? columns[k] : columns[k] / side * side;
        found[listed] = node;
        listed += isNew(node) & (-(recent[node & (RECENT_NODES - 1)] ^ (node + 1)) >>> 31);
        recent[node & (RECENT_NODES - 1)] = node + 1;
      }
      count = listed;
    }
  }
}
