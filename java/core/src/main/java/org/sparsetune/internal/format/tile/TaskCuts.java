package org.sparsetune.internal.format.tile;

import java.util.function.IntToLongFunction;
import org.sparsetune.internal.matrix.Partition;

/** How many tasks a multiply has, and where its {@link Partition} cuts the rows. */
public final class TaskCuts {
  private TaskCuts() {}

  /** Returns enough tasks to bound their size, and the same number for each thread. */
  public static int taskCount(long work, long taskWork, int threads) {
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
    return Partition.cut(
        rows,
        workBefore,
        tasks,
        task -> lead + (long) ((double) (total - lead) * task / tasks),
        unit);
  }
}
