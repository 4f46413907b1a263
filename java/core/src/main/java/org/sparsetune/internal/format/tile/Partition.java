package org.sparsetune.internal.format.tile;

import java.util.function.IntToLongFunction;
import org.sparsetune.internal.matrix.Rows;

/** Cuts the rows into tasks of equal work. */
public final class Partition {
  private Partition() {}

  /** Returns enough tasks to bound their size, and the same number for each thread. */
  static int taskCount(long work, long taskWork, int threads) {
    return Math.toIntExact(Math.max(1, Math.ceilDiv(work, taskWork * threads)) * threads);
  }

  /**
   * Returns each task's first row, then the row count.
   *
   * @param workBefore the work in all rows before a row
   * @param headStart how much more work the first task should have
   */
  public static int[] cut(
      int rows,
      IntToLongFunction workBefore,
      long taskWork,
      int threads,
      int alignment,
      long headStart) {
    long total = workBefore.applyAsLong(rows);
    int tasks = taskCount(total, taskWork, threads);
    // Whole slices also keep two threads out of one cache line of y, more often than not.
    int unit = rows / tasks >= 32 * Tile.HEIGHT ? alignment * Tile.HEIGHT : alignment;
    long lead = Math.min(headStart, total / 4);
    int[] first = new int[tasks + 1];
    for (int t = 1; t < tasks; t++) {
      long goal = lead + (long) ((double) (total - lead) * t / tasks);
      int row = Rows.firstReaching(goal, first[t - 1], rows, workBefore);
      first[t] = Math.max(first[t - 1], row / unit * unit);
    }
    first[tasks] = rows;
    return first;
  }
}
