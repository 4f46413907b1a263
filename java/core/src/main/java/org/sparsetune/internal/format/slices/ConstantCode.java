package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.format.tile.ValueReader;

/**
 * Codes a gathered tile in which all entries have one value. Such a tile is bound by its loads, and
 * its steps without padding then need none for their values.
 */
final class ConstantCode {
  private static final int HEIGHT = Tile.HEIGHT;

  private ConstantCode() {}

  /**
   * Appends the codes of streams that hold a dictionary, unless this code does not apply.
   *
   * @param codes each step's offset in the dictionary
   */
  static boolean append(Streams streams, SliceLayout layout, int[] codes, TaskBuilder task) {
    int[] sources = streams.sources;
    int full = fullStep(sources, streams.slots, task.values());
    if (full < 0) {
      return false;
    }
    // The full step changes places with the first.
    for (int lane = 0; lane < HEIGHT; lane++) {
      int source = sources[full + lane];
      sources[full + lane] = sources[lane];
      sources[lane] = source;
      task.ties().add(task.values().base() + source, task.values().base() + sources[0]);
    }
    for (int slice = 0, step = 0; slice < streams.codes; ) {
      int steps = streams.index[slice];
      appendSlice(streams, codes, step, step + steps, full);
      step += steps;
      slice += 1 + layout.rowsPerSlice() + steps * HEIGHT;
    }
    streams.valueCode = ValueCode.CONSTANT;
    return true;
  }

  private static void appendSlice(Streams streams, int[] codes, int first, int end, int full) {
    int step = first;
    while (step < end && codes[step] == full) {
      step++;
    }
    streams.addIndex(step - first);
    for (; step < end; step++) {
      streams.addIndex(codes[step] == full ? 0 : codes[step] == 0 ? full : codes[step]);
    }
  }

  /** Returns the offset of the one step without padding, if its lanes are equal, or else -1. */
  private static int fullStep(int[] sources, int slots, ValueReader values) {
    int full = -1;
    for (int step = 0; step < slots; step += HEIGHT) {
      boolean padded = false;
      boolean equal = true;
      for (int lane = 0; lane < HEIGHT; lane++) {
        padded |= sources[step + lane] == Tile.PADDING;
        equal &= values.at(sources[step + lane]) == values.at(sources[step]);
      }
      if (!padded && (!equal || full >= 0)) {
        return -1;
      }
      full = padded ? full : step;
    }
    return full;
  }
}
