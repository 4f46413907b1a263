package org.sparsetune.internal.backend;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.internal.encode.Encoding;
import org.sparsetune.internal.encode.SplitRows;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.threads.Crew;

/** Encodes a matrix in parallel and hands it to a program, a batch at a time to bound the heap. */
final class Loader {
  private static final long BATCH_ENTRIES = 1 << 22;

  private Loader() {}

  static Outline load(CsrStorage matrix, Recipe recipe, Program program) {
    int threads = recipe.threads();
    Encoding encoding = new Encoding(matrix, recipe.strategy(), recipe.target());
    int tasks = encoding.taskCount();
    // A batch takes every n-th task, so each thread first touches the tasks that it will run.
    int batches = Math.clamp(matrix.nonzeros() / BATCH_ENTRIES, 1, tasks / threads);
    while (tasks / threads % batches != 0 && tasks / threads < 8 * batches) {
      batches--; // few, large tasks must still divide evenly among the threads
    }
    Map<Layout, Long> entriesByLayout = new EnumMap<>(Layout.class);
    Outline.Rows[] written = new Outline.Rows[tasks];
    int taskRows = 0;
    int stride = batches;
    for (int b = 0; b < batches; b++) {
      int first = b;
      Task[] batch = new Task[Math.ceilDiv(tasks - first, stride)];
      Crew.SHARED.run(
          (i, member) -> batch[i] = encoding.encode(first + i * stride, member),
          0,
          batch.length,
          threads);
      for (int i = 0; i < batch.length; i++) {
        Task task = batch[i];
        taskRows = Math.max(taskRows, task.rows());
        written[first + i * stride] =
            new Outline.Rows(task.row(), task.row() + (task.toWork() ? 0 : task.rows()));
        task.tiles()
            .forEach(
                tile -> entriesByLayout.merge(tile.layout(), (long) tile.entries(), Long::sum));
      }
      program.store(batch, first, stride, threads);
    }
    Task[] packs = encoding.packTasks().toArray(Task[]::new);
    program.store(packs, tasks, 1, threads);
    program.seal(tasks + packs.length);
    return new Outline(
        matrix.rows(),
        matrix.cols(),
        threads,
        List.of(written),
        packs.length,
        taskRows,
        encoding.workLength(),
        encoding.splitRows(),
        Collections.unmodifiableMap(entriesByLayout),
        encoding.panels(),
        recipe.target().ordered() && SplitRows.anyLonger(matrix, Target.CRITICAL_ENTRIES));
  }
}
