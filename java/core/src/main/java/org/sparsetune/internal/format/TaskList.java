package org.sparsetune.internal.format;

import java.util.List;
import java.util.Map;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.PanelTally;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.SplitRows;
import org.sparsetune.internal.format.tile.Task;

/**
 * What an encoding looks like, apart from its streams.
 *
 * @param tasks those of the first phase, if there is one, and then those of the main phase
 * @param mainStart the number of the main phase's first task
 * @param hasLongTask whether a task is too long to hold up a garbage collection for
 */
public record TaskList(
    int rows,
    int cols,
    Recipe recipe,
    List<Task> tasks,
    int mainStart,
    int workLength,
    SplitRows splitRows,
    Map<Layout, Long> entriesByLayout,
    List<PanelTally> panels,
    boolean hasLongTask) {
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

  /** Returns the share of the nonzeros for which x is read entry by entry. */
  public double gatheredShare() {
    long all = 0;
    long gathered = 0;
    for (Map.Entry<Layout, Long> layout : entriesByLayout.entrySet()) {
      all += layout.getValue();
      gathered += layout.getKey().gathers() ? layout.getValue() : 0;
    }
    return (double) gathered / Math.max(1, all);
  }
}
