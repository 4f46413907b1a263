package org.sparsetune.internal.encode;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.matrix.CsrStorage;

/** A matrix cut into tasks under one strategy. Any thread can then encode any task. */
public final class Encoding {
  /** Storing a row's sum costs about as much as this many entries. */
  private static final int ROW_WORK = 2;

  /** The entries that the caller gets through while a worker hears of a job and reports back. */
  private static final int CALLERS_HEAD_START = 2200;

  private record Encoders(Workspace workspace, Strategy.RangeEncoder rows, PanelEncoder pieces) {}

  /** A task, and where in the list it belongs, from 0 to 1. */
  private record Pending(double place, Function<Encoders, Task> encode) {}

  private final CsrStorage matrix;
  private final WorkBuffer work = new WorkBuffer();
  private final SplitRows splitRows;
  private final List<Pending> tasks = new ArrayList<>();
  private final Supplier<Encoders> newEncoders;
  private final @Nullable Encoders[] encoders;

  public Encoding(CsrStorage matrix, Strategy strategy, Target target) {
    this.matrix = matrix;
    long longest =
        target.ordered()
            ? Long.MAX_VALUE
            : strategy.isPlainCsr()
                ? Target.CRITICAL_ENTRIES
                : SplitRows.longestForBalance(matrix, target);
    splitRows = new SplitRows(matrix, target, longest, work);
    Function<Workspace, Strategy.RangeEncoder> maker = strategy.prepare(matrix, target, work);
    newEncoders =
        () -> {
          Workspace workspace = new Workspace(matrix, target, splitRows, strategy);
          return new Encoders(workspace, maker.apply(workspace), new PanelEncoder(workspace));
        };
    encoders = new Encoders[target.threads()];
    addRowTasks(strategy, target);
    addPieceTasks();
    // Each thread's share of the list then has as much of one kind as of the other.
    tasks.sort(Comparator.comparingDouble(Pending::place));
  }

  private void addRowTasks(Strategy strategy, Target target) {
    // The published baseline counts entries alone, which would not bound a task of empty rows.
    long rowWork =
        !strategy.isPlainCsr()
                || matrix.nonzeros() < matrix.rows()
                || matrix.rows() > 16 * Target.CRITICAL_ENTRIES
            ? ROW_WORK
            : 0;
    int[] first =
        Partition.cut(
            matrix.rows(),
            row -> matrix.rowStart(row) - splitRows.entriesBefore(row) + rowWork * row,
            strategy.taskEntries(target),
            target.threads(),
            strategy.rowAlignment(),
            strategy.isPlainCsr() ? 0 : CALLERS_HEAD_START);
    for (int t = 0; t + 1 < first.length; t++) {
      int from = first[t];
      int to = first[t + 1];
      tasks.add(
          new Pending(
              (t + 0.5) / (first.length - 1),
              with -> {
                with.rows().encode(from, to);
                return new Task(from, to - from, false, with.workspace().takeTiles());
              }));
    }
  }

  private void addPieceTasks() {
    for (int g = 0; g < splitRows.groupCount(); g++) {
      SplitRows.Group group = splitRows.group(g);
      for (int p = 0; p < group.pieces(); p++) {
        int piece = p;
        tasks.add(
            new Pending(
                (p + 0.5) / group.pieces(),
                with -> {
                  with.pieces().encode(splitRows.readPieces(matrix, group, piece));
                  int slot = group.slot() + piece * group.stride();
                  return new Task(slot, group.count(), true, with.workspace().takeTiles());
                }));
      }
    }
  }

  public int taskCount() {
    return tasks.size();
  }

  /** Encodes a task. No two threads may use one {@code member} number at a time. */
  public Task encode(int task, int member) {
    Encoders own = encoders[member];
    if (own == null) {
      own = newEncoders.get();
      encoders[member] = own;
    }
    return tasks.get(task).encode().apply(own);
  }

  /** Returns the tasks that run before the others. Call it once, after all others are encoded. */
  public List<Task> packTasks() {
    return work.packTasks();
  }

  /** Returns the work buffer's length, which is final once all tasks are encoded. */
  public int workLength() {
    return work.length();
  }

  /** Returns all panels in the order of their rows, once all tasks are encoded. */
  public List<PanelTally> panels() {
    List<PanelTally> panels = new ArrayList<>();
    for (Encoders own : encoders) {
      if (own != null) {
        panels.addAll(own.workspace().tallies);
      }
    }
    panels.sort(Comparator.comparingInt(PanelTally::firstRow));
    return panels;
  }

  public SplitRows splitRows() {
    return splitRows;
  }
}
