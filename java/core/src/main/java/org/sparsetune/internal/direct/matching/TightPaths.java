package org.sparsetune.internal.direct.matching;

import static org.sparsetune.internal.direct.matching.Assignment.ABSENT;
import static org.sparsetune.internal.direct.matching.Assignment.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Matches free rows along disjoint paths of entries without slack, which it finds depth first,
 * after Pothen and Fan (1990).
 */
final class TightPaths {
  /** Another pass follows while each matches more than one in so many of the free rows. */
  private static final int MIN_YIELD = 8;

  private final Assignment a;
  private final int[] visitedIn;
  private int pass;

  /** The rows of the path so far, and the entry of each that is tried next. */
  private final int[] path;

  private final int[] nextEntry;

  TightPaths(Assignment a) {
    this.a = a;
    visitedIn = new int[a.rowOf.length];
    path = new int[a.rowOf.length];
    nextEntry = new int[a.rowOf.length];
  }

  /**
   * Returns the rows that stay free, in place of those given. If any has a path, one is matched.
   */
  int[] augment(int[] free) {
    int count = free.length;
    for (int before = Integer.MAX_VALUE; count > 0 && before - count > before / MIN_YIELD; ) {
      before = count;
      count = 0;
      pass++;
      for (int i = 0; i < before; i++) {
        Interruption.check(Thread.currentThread());
        if (!augmentFrom(free[i])) {
          free[count++] = free[i];
        }
      }
    }
    return Arrays.copyOf(free, count);
  }

  private boolean augmentFrom(int root) {
    int depth = -1;
    for (int row = root; row != NONE; ) {
      path[++depth] = row;
      nextEntry[depth] = a.start[row];
      int column = freeColumn(row);
      if (column != NONE) {
        for (; depth >= 0; depth--) {
          int released = a.columnOf[path[depth]];
          a.match(path[depth], column);
          column = released;
        }
        return true;
      }
      while ((row = nextRow(depth)) == NONE && depth > 0) {
        depth--;
      }
    }
    return false;
  }

  private int freeColumn(int row) {
    for (int k = a.start[row]; k < a.start[row + 1]; k++) {
      if (a.rowOf[a.column[k]] == NONE && isTight(row, k)) {
        visitedIn[a.column[k]] = pass;
        return a.column[k];
      }
    }
    return NONE;
  }

  private int nextRow(int depth) {
    int row = path[depth];
    for (int k = nextEntry[depth]; k < a.start[row + 1]; k++) {
      int column = a.column[k];
      if (isTight(row, k) && visitedIn[column] != pass) {
        visitedIn[column] = pass;
        nextEntry[depth] = k + 1;
        return a.rowOf[column];
      }
    }
    return NONE;
  }

  private boolean isTight(int row, int k) {
    return a.rowDual[row] + a.columnDual[a.column[k]] == a.level[k] && a.level[k] != ABSENT;
  }
}
