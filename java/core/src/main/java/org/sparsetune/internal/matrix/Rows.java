package org.sparsetune.internal.matrix;

import java.util.function.IntToLongFunction;
import org.sparsetune.internal.runtime.Workers;

/** Searches over rows, and cuts them into ranges of equal work. */
public final class Rows {
  /** A smaller range takes less time than waking a worker. */
  private static final int LEAST_RANGE_WORK = 1 << 14;

  private static final int RANGES_PER_THREAD = 8;

  private Rows() {}

  /** Returns the first row in [from, to] at which a rising function reaches a goal, or to. */
  public static int firstReaching(long goal, int from, int to, IntToLongFunction rising) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rising.applyAsLong(middle) < goal) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Returns the first row of each of a few ranges for each thread, and then the row count.
   *
   * @param workBefore the work in all rows before a row, in entries
   */
  public static int[] ranges(int rows, IntToLongFunction workBefore, int threads) {
    long work = workBefore.applyAsLong(rows);
    int members = Workers.members(threads);
    int count =
        members == 1 ? 1 : Math.clamp(work / LEAST_RANGE_WORK, 1, members * RANGES_PER_THREAD);
    int[] first = new int[count + 1];
    for (int range = 1; range < count; range++) {
      first[range] = firstReaching(work / count * range, first[range - 1], rows, workBefore);
    }
    first[count] = rows;
    return first;
  }
}
