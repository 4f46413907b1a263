package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/**
 * Collects slices that have one column for each step, and makes tiles of them. A tile's slices are
 * ordered by their step count, so that the CPU predicts the end of each, and its indices count from
 * the smallest, so that most fit 16 bits.
 */
final class SliceWriter {
  private static final int HEIGHT = Tile.HEIGHT;

  /** Holds each step's column and sources, in the order in which the slices were begun. */
  final Streams streams = new Streams();

  private final SliceLayout layout;
  private final TaskBuilder task;
  private final ValueDictionary dictionary;
  private final CountingSort order = new CountingSort();
  private final Stencils stencils = new Stencils(this);
  private final Streams tile = new Streams();
  private int[] steps = new int[16];
  private int[] row = new int[16];
  private int[] firstStep = new int[16];
  private boolean isCoded;

  SliceWriter(SliceLayout layout, TaskBuilder task) {
    this.layout = layout;
    this.task = task;
    dictionary = new ValueDictionary(task);
  }

  /**
   * Starts a slice, whose columns the caller then adds to the index stream.
   *
   * @return where its values start; they are all padding so far
   */
  int begin(int firstRow, int stepCount, int entries) {
    int slice = streams.count++;
    if (slice == steps.length) {
      steps = Arrays.copyOf(steps, 4 * slice);
      row = Arrays.copyOf(row, 4 * slice);
      firstStep = Arrays.copyOf(firstStep, 4 * slice);
    }
    streams.reserve(stepCount, stepCount * HEIGHT);
    steps[slice] = stepCount;
    row[slice] = firstRow;
    firstStep[slice] = streams.indexSize;
    streams.entries += entries;
    return streams.addPadding(stepCount * HEIGHT);
  }

  int steps(int slice) {
    return steps[slice];
  }

  /** Returns a step's diagonal and dictionary code as one number. */
  long signature(int slice, int step) {
    long code = isCoded ? dictionary.codes()[firstStep[slice] + step] : 0;
    return (code << Integer.SIZE) + streams.index[firstStep[slice] + step] - row[slice];
  }

  /**
   * Emits the slices begun since the last call, if any.
   *
   * @param origin at most the smallest column
   */
  void emit(int firstRow, int origin) {
    int count = streams.count;
    if (count == 0) {
      return;
    }
    int[] slices = order.descending(steps, count);
    isCoded = dictionary.build(streams);
    boolean groups = layout == SliceLayout.DIAGONALS && task.target().runs(SliceLayout.STENCILS);
    int grouped = groups ? stencils.moveGroupsToFront(slices, count) : 0;
    tile.entries = streams.entries;
    emit(SliceLayout.STENCILS, slices, 0, grouped, firstRow, origin);
    emit(layout, slices, grouped, count, firstRow, origin);
    streams.clear();
  }

  private void emit(SliceLayout as, int[] slices, int from, int to, int firstRow, int origin) {
    if (from == to) {
      return;
    }
    int group = as.rowsPerSlice();
    tile.reserve(2 * (to - from + streams.indexSize), isCoded ? 0 : streams.slots);
    for (int i = from; i < to; i += group) {
      copyIndex(slices, i, group, firstRow, origin);
    }
    tile.codes = isCoded ? tile.indexSize : 0;
    for (int i = from; i < to; i += group) {
      copyValues(slices, i, group);
    }
    if (isCoded) {
      dictionary.replaceValues(tile);
    }
    task.emit(tile.take(as, IndexCode.U16, task.streamFlags(), firstRow, origin, 0, 0));
  }

  private void copyIndex(int[] slices, int first, int group, int firstRow, int origin) {
    int slice = slices[first];
    tile.addIndex(steps[slice]);
    for (int g = 0; g < group; g++) {
      tile.addIndex(row[slices[first + g]] - firstRow);
    }
    for (int step = 0; step < steps[slice]; step++) {
      tile.addIndex(streams.index[firstStep[slice] + step] - origin);
    }
    tile.count++;
  }

  /** The slices of a group share their codes, and take turns with their values. */
  private void copyValues(int[] slices, int first, int group) {
    int length = steps[slices[first]];
    if (isCoded) {
      System.arraycopy(
          dictionary.codes(), firstStep[slices[first]], tile.index, tile.indexSize, length);
      tile.indexSize += length;
      return;
    }
    int together = group == 1 ? length : 1;
    for (int step = 0; step < length; step += together) {
      for (int g = 0; g < group; g++) {
        int from = (firstStep[slices[first + g]] + step) * HEIGHT;
        System.arraycopy(streams.sources, from, tile.sources, tile.slots, together * HEIGHT);
        tile.slots += together * HEIGHT;
      }
    }
  }
}
