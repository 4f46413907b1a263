package org.sparsetune.internal.direct.matching;

import static org.sparsetune.internal.direct.matching.Assignment.ABSENT;
import static org.sparsetune.internal.direct.matching.Assignment.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Finds the paths of least slack from all free rows at once, by Dijkstra's method, and moves the
 * duals so that those paths have none.
 */
final class DualSearch {
  private static final long UNREACHED = Long.MAX_VALUE;

  private final Assignment a;
  private final long[] distance;

  /** The columns that have a distance. */
  private final int[] reached;

  private int reachedCount;

  /** A binary heap of columns by distance. A column that comes nearer is entered again. */
  private int[] heapColumn = new int[64];

  private long[] heapDistance = new long[64];
  private int heapSize;

  /** Columns at the present distance, which need no heap. */
  private final int[] ready;

  private int readyCount;
  private long present;

  DualSearch(Assignment a) {
    this.a = a;
    distance = new long[a.rowOf.length];
    reached = new int[a.rowOf.length];
    ready = new int[a.rowOf.length];
    Arrays.fill(distance, UNREACHED);
  }

  /** Returns false, and changes no dual, if no path leads to a free column. */
  boolean tighten(int[] freeRows) {
    present = 0;
    for (int row : freeRows) {
      relax(row);
    }
    int found = 0;
    long limit = 0;
    for (int column; found < freeRows.length && (column = nearest()) != NONE; ) {
      Interruption.check(Thread.currentThread());
      if (a.rowOf[column] == NONE) {
        found++;
        limit = present;
      } else {
        relax(a.rowOf[column]);
      }
    }
    moveDuals(freeRows, limit);
    return found > 0;
  }

  private void relax(int row) {
    long base = present + a.rowDual[row];
    for (int k = a.start[row]; k < a.start[row + 1]; k++) {
      int column = a.column[k];
      long length = base + a.columnDual[column] - a.level[k];
      if (length < distance[column] && a.level[k] != ABSENT) {
        if (distance[column] == UNREACHED) {
          reached[reachedCount++] = column;
        }
        distance[column] = length;
        if (length == present) {
          ready[readyCount++] = column;
        } else {
          push(column, length);
        }
      }
    }
  }

  private int nearest() {
    if (readyCount > 0) {
      return ready[--readyCount];
    }
    while (heapSize > 0) {
      int column = heapColumn[0];
      present = heapDistance[0];
      pop();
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
    readyCount = 0;
    heapSize = 0;
  }

  private void push(int column, long length) {
    if (heapSize == heapColumn.length) {
      heapColumn = Arrays.copyOf(heapColumn, 2 * heapSize);
      heapDistance = Arrays.copyOf(heapDistance, 2 * heapSize);
    }
    int at = heapSize++;
    for (int above; at > 0 && heapDistance[above = (at - 1) / 2] > length; at = above) {
      put(at, heapColumn[above], heapDistance[above]);
    }
    put(at, column, length);
  }

  private void pop() {
    long length = heapDistance[--heapSize];
    int at = 0;
    for (int child; (child = 2 * at + 1) < heapSize; at = child) {
      child += heapDistance[child + 1] < heapDistance[child] ? 1 : 0;
      if (heapDistance[child] >= length) {
        break;
      }
      put(at, heapColumn[child], heapDistance[child]);
    }
    put(at, heapColumn[heapSize], length);
  }

  private void put(int at, int column, long length) {
    heapColumn[at] = column;
    heapDistance[at] = length;
  }
}
