package org.sparsetune.internal.format;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.PanelTally;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.SplitRows;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.order.Permutation;

/**
 * What an encoding looks like, apart from its streams.
 *
 * @param phases the first task of each phase of a multiply, and then the end of the last phase
 * @param renumbered null unless a caller can work in another numbering than the matrix's
 * @param hasLongTask whether a task is too long to hold up a garbage collection for
 */
@SuppressWarnings("ArrayRecordComponent") // lists are never compared, and a multiply copies nothing
public record TaskList(
    int rows,
    int cols,
    Recipe recipe,
    List<Task> tasks,
    int[] phases,
    TaskList.@Nullable Renumbered renumbered,
    int workLength,
    SplitRows splitRows,
    Map<Layout, Long> entriesByLayout,
    List<PanelTally> panels,
    boolean hasLongTask) {

  /** The multiply in the encoding's own numbering. Its tasks share the tiles of the other's. */
  public record Renumbered(Permutation order, int[] phases) {}

  /** Returns the tasks of a multiply in the matrix's numbering, which hold each tile once. */
  public List<Task> multiplyTasks() {
    return tasks.subList(phases[0], phases[phases.length - 1]);
  }

  public int threads() {
    return recipe.threads();
  }

  /** Returns the most rows of y that one task writes. */
  public int mostTaskRows() {
    int most = 0;
    for (Task task : tasks) {
      most = Math.max(most, task.rows());
    }
    return most;
  }
}
