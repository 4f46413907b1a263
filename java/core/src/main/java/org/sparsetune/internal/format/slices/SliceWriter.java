package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;

/**
 * Collects the slices of one layout into tiles. A tile's slices are ordered by their step count, so
 * that the CPU predicts the end of each, and its indices count from the smallest, so that most fit
 * 16 bits.
 */
final class SliceWriter {
  final Streams streams = new Streams();

  private final SliceLayout layout;
  private final TaskBuilder task;

  private final ValueDictionary dictionary = new ValueDictionary();
  private final CountingSort order = new CountingSort();
  private int[] steps = new int[64];
  private int[] indexStart = new int[64];
  private int[] valueStart = new int[64];

  SliceWriter(SliceLayout layout, TaskBuilder task) {
    this.layout = layout;
    this.task = task;
  }

  /**
   * Starts a slice, whose rows and columns the caller then adds to the index stream.
   *
   * @return where its values start; they are all padding so far
   */
  int begin(int stepCount, int entries) {
    int slice = streams.count++;
    if (slice == steps.length) {
      steps = Arrays.copyOf(steps, 2 * slice);
      indexStart = Arrays.copyOf(indexStart, 2 * slice);
      valueStart = Arrays.copyOf(valueStart, 2 * slice);
    }
    streams.reserve(indexLength(stepCount), stepCount * Tile.HEIGHT);
    steps[slice] = stepCount;
    indexStart[slice] = streams.indexSize;
    valueStart[slice] = streams.slots;
    streams.entries += entries;
    streams.addIndex(stepCount);
    return streams.addPadding(stepCount * Tile.HEIGHT);
  }

  private int indexLength(int stepCount) {
    return 1 + layout.rowsPerSlice() + stepCount * layout.columnsPerStep();
  }

  /**
   * Emits the slices begun since the last call, if any.
   *
   * @param leastColumn at most the smallest column
   * @param warm how much of x from there to read ahead
   */
  void emit(int flags, int firstRow, int leastColumn, int warm) {
    // The Java kernel has no narrow indices, and adding an offset would cost it an instruction.
    int firstColumn = layout.gathers() && !task.target().inC() ? 0 : leastColumn;
    int count = streams.count;
    if (count == 0) {
      return;
    }
    int[] slices = order.descending(steps, count);
    int stepTotal = streams.slots / Tile.HEIGHT;
    boolean coded = task.mayShareValues() && dictionary.build(streams.sources, stepTotal, task);
    int codes = coded ? streams.indexSize : 0;
    int[] index = new int[streams.indexSize + (coded ? stepTotal : 0)];
    int[] sources = coded ? dictionary.sources() : new int[streams.slots];
    for (int i = 0, at = 0, step = 0; i < count; i++) {
      int slice = slices[i];
      at = copyIndex(slice, index, at, firstRow, firstColumn);
      int from = valueStart[slice];
      if (coded) {
        System.arraycopy(dictionary.codes(), from / Tile.HEIGHT, index, codes + step, steps[slice]);
      } else {
        System.arraycopy(
            streams.sources, from, sources, step * Tile.HEIGHT, steps[slice] * Tile.HEIGHT);
      }
      step += steps[slice];
    }
    ValueCode code = coded ? ValueCode.DICTIONARY : ValueCode.PLAIN;
    emitRegrouped(
        new Tile(
            layout,
            IndexCode.U16,
            code,
            flags | task.streamFlags(),
            count,
            firstRow,
            firstColumn,
            warm,
            0,
            codes,
            index,
            sources,
            streams.entries));
    streams.clear();
  }

  /** Uses the forms that only some back ends have. Neither changes the order of a sum. */
  private void emitRegrouped(Tile tile) {
    if (layout == SliceLayout.DIAGONALS && task.target().runs(SliceLayout.STENCILS)) {
      Stencils.group(tile).forEach(task::emit);
    } else if (task.target().inC()
        && layout.gathers()
        && tile.valueCode() == ValueCode.DICTIONARY) {
      task.emit(ConstantCode.recode(tile, layout, task));
    } else {
      task.emit(tile);
    }
  }

  private int copyIndex(int slice, int[] to, int at, int firstRow, int firstColumn) {
    int[] source = streams.index;
    int from = indexStart[slice];
    int header = 1 + layout.rowsPerSlice();
    int length = indexLength(steps[slice]);
    to[at] = source[from];
    for (int k = 1; k < header; k++) {
      to[at + k] = source[from + k] - firstRow;
    }
    for (int k = header; k < length; k++) {
      to[at + k] = source[from + k] - firstColumn;
    }
    return at + length;
  }
}
