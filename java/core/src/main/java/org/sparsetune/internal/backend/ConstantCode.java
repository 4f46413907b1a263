package org.sparsetune.internal.backend;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;

/**
 * Recodes a gathered tile in which all entries have one value. Such a tile is bound by its loads,
 * and its steps without padding then need none for their values.
 */
final class ConstantCode {
  private static final int HEIGHT = Layout.HEIGHT;

  private ConstantCode() {}

  /** Returns the tile as {@code ST_VALUE_CONSTANT} has it, or null if that code does not apply. */
  static @Nullable Tile of(Tile tile) {
    int full = tile.codes() > 0 && tile.layout().columnsPerStep() == HEIGHT ? fullVector(tile) : -1;
    if (full < 0) {
      return null;
    }
    // The full vector changes places with the first.
    double[] values = tile.values().clone();
    System.arraycopy(tile.values(), full, values, 0, HEIGHT);
    System.arraycopy(tile.values(), 0, values, full, HEIGHT);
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
      slice += 1 + tile.layout().rowsPerSlice() + old[slice] * HEIGHT;
    }
    return tile.withStreams(Arrays.copyOf(index, size), values);
  }

  /** Returns the offset of the one vector without padding, if its lanes are equal, or else -1. */
  private static int fullVector(Tile tile) {
    double[] values = tile.values();
    int full = -1;
    for (int v = 0; v < values.length; v += HEIGHT) {
      boolean padded = false;
      boolean equal = true;
      for (int lane = 0; lane < HEIGHT; lane++) {
        padded |= Double.compare(values[v + lane], Layout.PADDING) == 0;
        equal &= values[v + lane] == values[v];
      }
      if (!padded && (!equal || full >= 0)) {
        return -1;
      }
      full = padded ? full : v;
    }
    return full;
  }
}
