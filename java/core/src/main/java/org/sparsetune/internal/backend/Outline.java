package org.sparsetune.internal.backend;

import java.util.List;
import java.util.Map;
import org.sparsetune.internal.encode.PanelTally;
import org.sparsetune.internal.encode.SplitRows;
import org.sparsetune.internal.format.Layout;

/**
 * What an encoding looks like, apart from its streams.
 *
 * @param tasks for each task of the main phase, the rows of y that it sets
 * @param taskRows the most rows, or sums of pieces, that a task writes
 * @param hasLongTask whether a task is too long for a critical call
 */
public record Outline(
    int rows,
    int cols,
    int threads,
    List<Outline.Rows> tasks,
    int packTasks,
    int taskRows,
    int workLength,
    SplitRows splitRows,
    Map<Layout, Long> entriesByLayout,
    List<PanelTally> panels,
    boolean hasLongTask) {
  record Rows(int from, int to) {}
}
