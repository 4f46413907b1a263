package org.sparsetune.internal.order;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;

/**
 * Orders the unknowns of a square matrix breadth first, after Cuthill and McKee (1969) but without
 * their sorting by degree. A row's columns then lie in its own level of the search and the two
 * beside it, however a mesher numbered them. The order follows from the pattern alone.
 */
public final class BreadthFirst {
  /** The rows of so many queued nodes are fetched together, since each is a miss. */
  private static final int BATCH = 32;

  private static final int MIN_ROWS = 10_000;
  private static final int SAMPLES = 256;

  /** A column is far if it lies more than the rows over this from the diagonal. */
  private static final int FAR_SHARE = 12;

  private final CsrCells a;
  private final int side;
  private final int[] queue;

  /** A byte for each unknown, of which only a node's first is used. */
  private final byte[] isQueued;

  private int size;

  /** Keeps the compiler from dropping the reads that fetch ahead. */
  long fetched;

  private BreadthFirst(Csr matrix, int side) {
    a = new CsrCells(matrix);
    this.side = side;
    queue = new int[matrix.rows() / side + 1];
    isQueued = new byte[matrix.rows()];
  }

  /**
   * Returns the order of a square matrix.
   *
   * @param side how many consecutive unknowns form a node, and stay together; it divides the rows
   */
  public static Permutation order(Csr matrix, int side) {
    BreadthFirst search = new BreadthFirst(matrix, side);
    for (int first = 0; first < matrix.rows(); first += side) {
      if (search.isQueued[first] == 0) {
        search.searchFrom(first);
      }
    }
    int[] order = new int[matrix.rows()];
    for (int node = 0; node < search.size; node++) {
      for (int i = 0; i < side; i++) {
        order[node * side + i] = search.queue[node] + i;
      }
    }
    return Permutation.ofOldIndices(order);
  }

  /** Returns that order if it would pay, and otherwise the identity. */
  public static Permutation ifWorthwhile(Csr matrix, int side) {
    return isWorthwhile(matrix) ? order(matrix, side) : Permutation.identity(matrix.rows());
  }

  /** Returns whether a matrix is large, and its rows reach so far that an order would pay. */
  private static boolean isWorthwhile(Csr matrix) {
    CsrCells a = new CsrCells(matrix);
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

  private void searchFrom(int root) {
    int next = size;
    queue[size++] = root;
    isQueued[root] = 1;
    while (next < size) {
      int end = Math.min(size, next + BATCH);
      fetch(next, end);
      for (; next < end; next++) {
        visit(queue[next]);
      }
    }
  }

  private void fetch(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += a.touchColumns(a.rowStart(queue[i]), a.rowEnd(queue[i]));
    }
    fetched = sum;
  }

  /** Does not branch on whether a neighbour is new, since no processor could predict that. */
  private void visit(int row) {
    int count = size;
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k + side - 1)) {
      int first = side == 1 ? a.column(k) : a.column(k) / side * side;
      queue[count] = first;
      count += 1 - isQueued[first];
      isQueued[first] = 1;
    }
    size = count;
  }
}
