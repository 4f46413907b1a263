package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.format.tile.ValueReader;

/**
 * Recodes a gathered tile in which all entries have one value. Such a tile is bound by its loads,
 * and its steps without padding then need none for their values.
 */
final class ConstantCode {
  private static final int HEIGHT = Tile.HEIGHT;

  private ConstantCode() {}

  /** Returns a tile with a dictionary as {@code CONSTANT}, or unchanged if that does not apply. */
  static Tile recode(Tile tile, SliceLayout layout, TaskBuilder task) {
    int full = fullStep(tile.sources(), task.values());
    if (full < 0) {
      return tile;
    }
    // The full step changes places with the first.
    int[] sources = tile.sources().clone();
    System.arraycopy(tile.sources(), full, sources, 0, HEIGHT);
    System.arraycopy(tile.sources(), 0, sources, full, HEIGHT);
    for (int lane = 1; lane < HEIGHT; lane++) {
      task.ties().add(task.values().base() + sources[lane], task.values().base() + sources[0]);
    }

    int[] old = tile.index();
    int[] index = Arrays.copyOf(old, old.length + tile.count());
    int size = tile.codes();
    for (int slice = 0, code = tile.codes(); slice < tile.codes(); ) {
      int first = code;
      int end = first + old[slice];
      while (code < end && old[code] == full) {
        code++;
      }
      index[size++] = code - first;
      for (; code < end; code++) {
        index[size++] = old[code] == full ? 0 : old[code] == 0 ? full : old[code];
      }
      slice += 1 + layout.rowsPerSlice() + old[slice] * HEIGHT;
    }
    return tile.rewritten(
        layout,
        ValueCode.CONSTANT,
        tile.count(),
        tile.codes(),
        Arrays.copyOf(index, size),
        sources,
        tile.entries());
  }

  /** Returns the offset of the one step without padding, if its lanes are equal, or else -1. */
  private static int fullStep(int[] sources, ValueReader values) {
    int full = -1;
    for (int step = 0; step < sources.length; step += HEIGHT) {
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
