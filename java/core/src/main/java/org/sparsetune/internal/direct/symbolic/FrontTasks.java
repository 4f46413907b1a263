package org.sparsetune.internal.direct.symbolic;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.TaskTree;
import org.sparsetune.internal.runtime.Workers;

/**
 * The fronts, cut into runs that one thread takes at a time: light subtrees side by side, or heavy
 * fronts that follow each other. No result depends on the cut.
 */
public final class FrontTasks {
  private static final int TASKS_PER_THREAD = 24;

  /** A task of fewer nanoseconds is not worth handing over. */
  private static final double MIN_TASK_COST = 40_000;

  /** A thread with fewer nanoseconds of work would hardly have woken before the others end. */
  private static final double MIN_THREAD_COST = 150_000;

  /** Each task's first front, and then the number of fronts. */
  public final int[] first;

  public final TaskTree tree;
  public final int threads;

  FrontTasks(Supernodes fronts, int maxThreads) {
    int[] parent = fronts.parent;
    double total = 0;
    for (int root = parent.length - 1; root >= 0; root -= fronts.subtreeSize[root]) {
      total += fronts.subtreeCost[root];
    }
    threads = Math.clamp((long) (total / MIN_THREAD_COST), 1, Workers.members(maxThreads));
    double limit =
        threads == 1 ? 2 * total : Math.max(MIN_TASK_COST, total / (threads * TASKS_PER_THREAD));
    first = cut(parent, fronts.subtreeCost, fronts.subtreeSize, limit);
    int[] taskParent = new int[first.length - 1];
    for (int task = 0; task < taskParent.length; task++) {
      int up = parent[first[task + 1] - 1];
      int found = Arrays.binarySearch(first, up);
      taskParent[task] = up == NONE ? NONE : found >= 0 ? found : -found - 2;
    }
    tree = new TaskTree(taskParent);
  }

  public int count() {
    return first.length - 1;
  }

  private static int[] cut(int[] parent, double[] work, int[] size, double limit) {
    int[] starts = new int[parent.length + 1];
    int tasks = 0;
    // The work of the last task if it holds light subtrees, and the front that it contributes to.
    double gathered = Double.POSITIVE_INFINITY;
    int receiver = NONE;
    for (int front = 0; front < parent.length; front++) {
      int up = parent[front];
      int firstDescendant = front - size[front] + 1;
      if (work[front] > limit) {
        if (receiver != front || gathered > limit / 4) {
          starts[tasks++] = front;
        }
        // With only one task to wait for, which is a heavy front, it continues that task.
        int before = starts[tasks - 1] - 1;
        if (before >= firstDescendant
            && work[before] > limit
            && before - size[before] + 1 == firstDescendant) {
          tasks--;
        }
        gathered = Double.POSITIVE_INFINITY;
      } else if (up == NONE || work[up] > limit) {
        if (up != receiver || gathered + work[front] > limit) {
          starts[tasks++] = firstDescendant;
          gathered = 0;
        }
        gathered += work[front];
        receiver = up;
      }
    }
    starts[tasks] = parent.length;
    return Arrays.copyOf(starts, tasks + 1);
  }
}
