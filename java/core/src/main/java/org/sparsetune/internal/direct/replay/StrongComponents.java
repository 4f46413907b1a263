package org.sparsetune.internal.direct.replay;

import org.sparsetune.internal.matrix.SparseRows;

/**
 * The diagonal blocks of a matrix's block triangular form, by Tarjan's method (1972). A row leads
 * to the rows that are matched to its columns, and these lie in its own block or an earlier one.
 */
final class StrongComponents {
  private static final int FINISHED = Integer.MAX_VALUE;

  final int[] blockOf;
  int count;

  private final int[] start;
  private final int[] column;
  private final int[] rowOf;

  /** 0 for a row not yet visited, and then the earliest visit that it is known to lead back to. */
  private final int[] low;

  private int visits;

  /** The visited rows that have no block yet. */
  private final int[] waiting;

  private int waitingCount;

  /** The rows on the search's path, the number of each one's visit, and its next entry. */
  private final int[] path;

  private final int[] visit;
  private final int[] nextEntry;

  StrongComponents(SparseRows a, int[] rowOf) {
    int n = a.rows();
    start = a.start();
    column = a.column();
    this.rowOf = rowOf;
    blockOf = new int[n];
    low = new int[n];
    waiting = new int[n];
    path = new int[n];
    visit = new int[n];
    nextEntry = new int[n];
    for (int row = 0; row < n; row++) {
      if (low[row] == 0) {
        enter(row, 0);
        for (int depth = 0; depth >= 0; ) {
          depth = advance(depth);
        }
      }
    }
  }

  private void enter(int row, int depth) {
    path[depth] = row;
    low[row] = ++visits;
    visit[depth] = visits;
    nextEntry[depth] = start[row];
    waiting[waitingCount++] = row;
  }

  /** Goes one row deeper or back, and returns the new depth. */
  private int advance(int depth) {
    int row = path[depth];
    int earliest = low[row];
    for (int k = nextEntry[depth], end = start[row + 1]; k < end; k++) {
      int other = rowOf[column[k]];
      if (low[other] == 0) {
        low[row] = earliest;
        nextEntry[depth] = k;
        enter(other, depth + 1);
        return depth + 1;
      }
      earliest = Math.min(earliest, low[other]);
    }
    low[row] = earliest;
    if (earliest == visit[depth]) {
      for (int member = -1; member != row; low[member] = FINISHED) {
        member = waiting[--waitingCount];
        blockOf[member] = count;
      }
      count++;
    }
    return depth - 1;
  }
}
