package org.sparsetune.internal.direct.matching;

import static org.sparsetune.internal.direct.matching.Assignment.ABSENT;
import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Matches free rows along disjoint paths of entries with little slack. It searches breadth first
 * from all of them at once, so that no search takes the columns that the others need.
 */
final class TightPaths {
  /** Another pass follows while each matches more than one in so many of the free rows. */
  private static final int MIN_YIELD = 8;

  private final Assignment a;
  private final int[] visitedIn;
  private int pass;

  /** The row from which each column was visited. */
  private final int[] cameFrom;

  /** The rows to go on from, and the free row whose search reached each. */
  private final int[] queue;

  private final int[] roots;
  private int queueEnd;
  private int tolerance;

  TightPaths(Assignment a) {
    this.a = a;
    visitedIn = new int[a.rowOf.length];
    cameFrom = new int[a.rowOf.length];
    queue = new int[a.rowOf.length];
    roots = new int[a.rowOf.length];
  }

  /** Returns the rows that stay free. If any of those given has a path, one is matched. */
  int[] augment(int[] free, int maxSlack) {
    tolerance = maxSlack;
    int count = free.length;
    for (int before = Integer.MAX_VALUE; count > 0 && before - count > before / MIN_YIELD; ) {
      before = count;
      search(free, count);
      count = 0;
      for (int i = 0; i < before; i++) {
        free[count] = free[i];
        count += a.columnOf[free[i]] == NONE ? 1 : 0;
      }
    }
    return Arrays.copyOf(free, count);
  }

  private void search(int[] free, int count) {
    pass++;
    System.arraycopy(free, 0, queue, 0, count);
    System.arraycopy(free, 0, roots, 0, count);
    queueEnd = count;
    for (int next = 0; next < queueEnd; next++) {
      Interruption.check(Thread.currentThread());
      if (a.columnOf[roots[next]] == NONE) {
        visitColumns(queue[next], roots[next]);
      }
    }
  }

  private void visitColumns(int row, int root) {
    long dual = a.rowDual[row] - tolerance;
    for (int k = a.start[row]; k < a.start[row + 1]; k++) {
      int column = a.column[k];
      boolean isTight = dual + a.columnDual[column] <= a.level[k] && a.level[k] != ABSENT;
      if (isTight && visitedIn[column] != pass) {
        visitedIn[column] = pass;
        cameFrom[column] = row;
        if (a.rowOf[column] == NONE) {
          rematch(column);
          return;
        }
        roots[queueEnd] = root;
        queue[queueEnd++] = a.rowOf[column];
      }
    }
  }

  private void rematch(int freeColumn) {
    for (int column = freeColumn; column != NONE; ) {
      int released = a.columnOf[cameFrom[column]];
      a.match(cameFrom[column], column);
      column = released;
    }
  }
}
