package org.sparsetune.internal.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Mirroring;
import org.sparsetune.internal.format.renumbered.Renumbering;
import org.sparsetune.internal.format.slices.PanelEncoder;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Numbering;
import org.sparsetune.internal.format.tile.PanelTally;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.SplitRows;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.TaskCuts;
import org.sparsetune.internal.format.tile.TileSink;
import org.sparsetune.internal.format.tile.TileStore;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.runtime.Workers;

/** Cuts a matrix into tasks, and encodes them in parallel under one recipe. */
public final class Encoder {
  /** The entries that the caller gets through while a worker hears of a job and reports back. */
  private static final int CALLERS_HEAD_START = 2200;

  /**
   * A bound on the heap that a thread's panels and waiting tiles take, for each entry of a task.
   */
  private static final long HEAP_BYTES_PER_ENTRY = 96;

  private record Encoders(TaskBuilder builder, Strategy.RangeEncoder rows) {}

  /** A task, and where in the list it belongs, from 0 to 1. */
  private record Pending(double place, Function<Encoders, Task> encode) {}

  private final AnyCsr values;
  private final Csr matrix;
  private final Recipe recipe;
  private final TileSink sink;
  private final Numbering numbering;
  private final @Nullable Renumbering renumbering;
  private final Mirroring mirroring;
  private final WorkBuffer work = new WorkBuffer();
  private final SplitRows splitRows;
  private final Function<TaskBuilder, Strategy.RangeEncoder> rowEncoders;
  private final List<Pending> pending = new ArrayList<>();
  private final @Nullable Encoders[] encoders;

  private Encoder(AnyCsr values, Recipe wanted, TileSink sink) {
    this.values = values;
    matrix = values.real();
    this.sink = sink;
    splitRows = new SplitRows(matrix, wanted.target(), longestWholeRow(matrix, wanted), work);
    int blockSize = wanted.strategy().rowAlignment();
    boolean renumbers =
        wanted.renumbered() && splitRows.count() == 0 && Renumbering.isPossible(matrix, blockSize);
    recipe = new Recipe(wanted.strategy(), renumbers, wanted.schedule(), wanted.target());
    renumbering = renumbers ? new Renumbering(matrix, blockSize, recipe.threads()) : null;
    numbering = renumbering == null ? new Numbering.Given(matrix) : renumbering;
    mirroring =
        recipe.strategy().mirrored() && new Sample(values, 1).get(MatrixFeature.SYMMETRIC) > 0
            ? Mirroring.of(values, recipe.threads())
            : Mirroring.NONE;
    rowEncoders = recipe.strategy().prepare(matrix, recipe.target(), work);
    long entries = Math.min(Target.TASK_ENTRIES, matrix.nonzeros() / recipe.threads() + 1);
    encoders = new Encoders[Workers.withinHeap(recipe.threads(), HEAP_BYTES_PER_ENTRY * entries)];
  }

  /**
   * Encodes a matrix into a store.
   *
   * @param map if given, it learns what is needed to put new values in the same encoding
   */
  public static TaskList encode(
      AnyCsr matrix, Recipe recipe, TileStore store, @Nullable ValueMap map) {
    Encoder encoder = new Encoder(matrix, recipe, new TileSink(store, map));
    if (map != null) {
      map.require(encoder.mirroring);
    }
    return encoder.encodeAll();
  }

  private static long longestWholeRow(Csr matrix, Recipe recipe) {
    if (recipe.target().ordered()) {
      return Long.MAX_VALUE;
    }
    return recipe.strategy().isPlainCsr()
        ? Target.CRITICAL_ENTRIES
        : SplitRows.longestForBalance(matrix, recipe.target());
  }

  private TaskList encodeAll() {
    addRowTasks();
    addPieceTasks();
    // Each thread's share of the list then has as much of one kind as of the other.
    pending.sort(Comparator.comparingDouble(Pending::place));

    // Tasks are dealt as for a multiply, so a thread first touches the streams that it will read.
    Task[] main = new Task[pending.size()];
    Workers.run(
        (t, member) -> main[t] = pending.get(t).encode().apply(encodersOf(member)),
        0,
        main.length,
        encoders.length);

    if (renumbering == null) {
      return list(List.of(work.firstPhase(encodersOf(0).builder()), List.of(main)), 2, null);
    }
    work.reserve(matrix.cols());
    int sums = work.reserve(matrix.rows());
    List<Task> inWork =
        Stream.of(main)
            .map(t -> new Task(sums + t.row(), t.rows(), true, true, t.tiles()))
            .toList();
    // Where a caller sums in the plan's numbering, its bits would depend on the machine.
    return list(
        List.of(
            store(renumbering.movesIn(recipe.threads())),
            inWork,
            store(renumbering.movesOut(sums, recipe.threads())),
            List.of(main)),
        3,
        recipe.target().ordered() ? null : renumbering.order());
  }

  private List<Task> store(List<Function<TaskBuilder, Task>> makers) {
    Task[] tasks = new Task[makers.size()];
    Workers.run(
        (t, member) -> tasks[t] = makers.get(t).apply(encodersOf(member).builder()),
        0,
        tasks.length,
        encoders.length);
    return List.of(tasks);
  }

  /**
   * The first {@code count} phases multiply in the matrix's numbering, and any others in an order.
   */
  private TaskList list(List<List<Task>> phases, int count, @Nullable Permutation order) {
    List<Task> tasks = new ArrayList<>();
    int[] starts = new int[phases.size() + 1];
    for (int phase = 0; phase < phases.size(); phase++) {
      tasks.addAll(phases.get(phase));
      starts[phase + 1] = tasks.size();
    }
    return new TaskList(
        matrix.rows(),
        matrix.cols(),
        recipe,
        List.copyOf(tasks),
        Arrays.copyOf(starts, count + 1),
        order == null
            ? null
            : new TaskList.Renumbered(order, Arrays.copyOfRange(starts, count, starts.length)),
        work.length(),
        splitRows,
        sink.finish(),
        panels(),
        recipe.target().ordered() && SplitRows.anyLonger(matrix, Target.CRITICAL_ENTRIES));
  }

  private Encoders encodersOf(int member) {
    Encoders own = encoders[member];
    if (own == null) {
      TaskBuilder builder = new TaskBuilder(values, numbering, mirroring, recipe, splitRows, sink);
      own = new Encoders(builder, rowEncoders.apply(builder));
      encoders[member] = own;
    }
    return own;
  }

  private void addRowTasks() {
    Strategy strategy = recipe.strategy();
    // The published baseline counts entries alone, which would not bound a task of empty rows.
    boolean countsRows =
        !strategy.isPlainCsr()
            || matrix.nonzeros() < matrix.rows()
            || matrix.rows() > 16 * Target.CRITICAL_ENTRIES;
    long rowWork = countsRows ? Target.ROW_WORK : 0;
    int[] first =
        TaskCuts.cut(
            matrix.rows(),
            row -> numbering.rowStart(row) - splitRows.entriesBefore(row) + rowWork * row,
            taskEntries(),
            recipe.threads(),
            strategy.rowAlignment(),
            strategy.isPlainCsr() ? 0 : CALLERS_HEAD_START);
    for (int t = 0; t + 1 < first.length; t++) {
      addRowTask(first[t], first[t + 1], (t + 0.5) / (first.length - 1));
    }
  }

  /** A mirrored task is large only to keep twins together, and renumbered twins lie close. */
  private long taskEntries() {
    long most = recipe.strategy().taskEntries(recipe.target());
    return renumbering == null
        ? most
        : Math.clamp(
            Renumbering.REACHES_PER_TASK * renumbering.reachInEntries(),
            recipe.target().taskEntries(),
            most);
  }

  private void addRowTask(int from, int to, double place) {
    int alignment = recipe.strategy().rowAlignment();
    // Sources are ints, and split rows can put a task's own entries further apart than that.
    if (numbering.rowStart(to) - numbering.rowStart(from) > Integer.MAX_VALUE
        && to - from > alignment) {
      int middle = from + Math.ceilDiv(to - from, alignment) / 2 * alignment;
      addRowTask(from, middle, place);
      addRowTask(middle, to, place);
      return;
    }
    pending.add(
        new Pending(
            place,
            with -> {
              with.builder().begin(from);
              with.rows().encode(from, to);
              return with.builder().end(from, to - from, false);
            }));
  }

  private void addPieceTasks() {
    for (SplitRows.Group group : splitRows.groups()) {
      for (int p = 0; p < group.pieces(); p++) {
        int piece = p;
        pending.add(
            new Pending(
                (p + 0.5) / group.pieces(),
                with -> {
                  with.builder().begin(splitRows.row(group.first()));
                  new PanelEncoder(with.builder())
                      .encode(splitRows.readPieces(matrix, group, piece));
                  int slot = group.slot() + piece * group.stride();
                  return with.builder().end(slot, group.count(), true);
                }));
      }
    }
  }

  private List<PanelTally> panels() {
    List<PanelTally> panels = new ArrayList<>();
    for (Encoders own : encoders) {
      if (own != null) {
        panels.addAll(own.builder().tallies());
      }
    }
    panels.sort(Comparator.comparingInt(PanelTally::firstRow));
    return List.copyOf(panels);
  }
}
