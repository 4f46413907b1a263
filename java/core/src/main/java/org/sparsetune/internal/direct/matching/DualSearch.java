package org.sparsetune.internal.direct.matching;

import static org.sparsetune.internal.direct.matching.Assignment.ABSENT;
import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.order.GainQueue;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Finds the paths of least slack from all free rows at once, by Dijkstra's method, and moves the
 * duals so that those paths have none.
 */
final class DualSearch {
  private static final long UNREACHED = Long.MAX_VALUE;

  private final Assignment a;
  private final long[] distance;

  /** Which of the free rows is nearest to each column. */
  private final int[] rootOf;

  /** The columns that have a distance. */
  private final int[] reached;

  private int reachedCount;

  /** The columns that are further away, with minus their distance as the gain. */
  private final GainQueue waiting;

  /** Columns at the present distance, which need no heap. */
  private final int[] ready;

  private int nextReady;
  private int readyCount;
  private long present;

  DualSearch(Assignment a) {
    this.a = a;
    distance = new long[a.rowOf.length];
    reached = new int[a.rowOf.length];
    rootOf = new int[a.rowOf.length];
    ready = new int[a.rowOf.length];
    waiting = new GainQueue(a.rowOf.length);
    Arrays.fill(distance, UNREACHED);
  }

  /** Returns false, and changes no dual, if no path leads to a free column. */
  boolean tighten(int[] freeRows) {
    present = 0;
    for (int i = 0; i < freeRows.length; i++) {
      relax(freeRows[i], i);
    }
    boolean[] isServed = new boolean[freeRows.length];
    int found = 0;
    int spare = 0;
    long limit = 0;
    for (int column; spare <= found && found < freeRows.length && (column = nearest()) != NONE; ) {
      Interruption.check(Thread.currentThread());
      if (a.rowOf[column] != NONE) {
        relax(a.rowOf[column], rootOf[column]);
      } else if (isServed[rootOf[column]]) {
        spare++;
      } else {
        isServed[rootOf[column]] = true;
        found++;
        limit = present;
      }
    }
    moveDuals(freeRows, limit);
    return found > 0;
  }

  private void relax(int row, int root) {
    long base = present + a.rowDual[row];
    for (int k = a.start[row]; k < a.start[row + 1]; k++) {
      int column = a.column[k];
      long length = base + a.columnDual[column] - a.level[k];
      if (length < distance[column] && a.level[k] != ABSENT) {
        if (distance[column] == UNREACHED) {
          reached[reachedCount++] = column;
        }
        distance[column] = length;
        rootOf[column] = root;
        if (length == present) {
          ready[readyCount++] = column;
        } else {
          waiting.put(column, -length);
        }
      }
    }
  }

  private int nearest() {
    if (nextReady < readyCount) {
      return ready[nextReady++];
    }
    while (!waiting.isEmpty()) {
      present = -waiting.topGain();
      int column = waiting.pop();
      if (present == distance[column]) {
        return column;
      }
    }
    return NONE;
  }

  private void moveDuals(int[] freeRows, long limit) {
    for (int row : freeRows) {
      a.rowDual[row] -= a.start[row] == a.start[row + 1] ? 0 : limit;
    }
    for (int i = 0; i < reachedCount; i++) {
      int column = reached[i];
      if (distance[column] < limit) {
        a.columnDual[column] += limit - distance[column];
        if (a.rowOf[column] != NONE) {
          a.rowDual[a.rowOf[column]] -= limit - distance[column];
        }
      }
      distance[column] = UNREACHED;
    }
    reachedCount = 0;
    nextReady = 0;
    readyCount = 0;
    waiting.clear();
  }
}
