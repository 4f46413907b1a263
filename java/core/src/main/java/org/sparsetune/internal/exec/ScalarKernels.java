package org.sparsetune.internal.exec;

import org.sparsetune.internal.format.slices.SliceLayout;
import org.sparsetune.internal.format.tile.Tile;

/**
 * Kernels in plain Java. Gathers have no faster form in the Vector API, so both back ends use them.
 * Tiles of CSR and of gathered slices count columns from 0, and x has no offset, so those kernels
 * add none.
 */
final class ScalarKernels {
  static final long PADDING_BITS = Double.doubleToRawLongBits(Tile.PADDING_VALUE);
  private static final int HEIGHT = Tile.HEIGHT;

  private ScalarKernels() {}

  static void csr(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    int toRow = outOffset - tile.codes();
    for (int pointer = tile.codes(), last = pointer + tile.count(); pointer < last; pointer++) {
      double sum = 0;
      for (int k = index[pointer], end = index[pointer + 1]; k < end; k++) {
        sum += values[k] * x[index[k]];
      }
      out[toRow + pointer] = sum;
    }
  }

  static void pack(JavaTile tile, double[] x, int xOffset, double[] work, int workOffset) {
    int[] index = tile.index();
    for (int run = 0, at = 0; run < tile.count(); run++) {
      int length = index[at] * HEIGHT;
      int to = workOffset + index[at + 1] + (index[at + 2] << Character.SIZE);
      at += 3;
      for (int k = 0; k < length; k++) {
        work[to + k] = x[xOffset + index[at + k]];
      }
      at += length;
    }
  }

  static void move(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    for (int i = 0; i < index.length; i++) {
      out[outOffset + i] = x[xOffset + index[i]];
    }
  }

  static void gathered(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    int codes = tile.codes();
    int header = 1 + tile.slices().rowsPerSlice();
    boolean oneRow = tile.slices() == SliceLayout.LONG_ROWS;
    boolean add = tile.has(Tile.ADD);
    for (int left = tile.count(), at = 0, step = 0; left > 0; left--) {
      int slice = at;
      int firstStep = step;
      int end = at + header + index[at] * HEIGHT;
      double s0 = 0;
      double s1 = 0;
      double s2 = 0;
      double s3 = 0;
      double s4 = 0;
      double s5 = 0;
      double s6 = 0;
      double s7 = 0;
      // The exit test keeps this loop from being counted: the set-up for unrolling costs more than
      // a short slice does.
      for (at += header; at != end; at += HEIGHT, step++) {
        int v = codes > 0 ? index[codes + step] : step * HEIGHT;
        s0 += values[v] * x[index[at]];
        s7 += values[v + 7] * x[index[at + 7]];
        s1 += values[v + 1] * x[index[at + 1]];
        s2 += values[v + 2] * x[index[at + 2]];
        s3 += values[v + 3] * x[index[at + 3]];
        s4 += values[v + 4] * x[index[at + 4]];
        s5 += values[v + 5] * x[index[at + 5]];
        s6 += values[v + 6] * x[index[at + 6]];
      }
      double total = (s0 + s1) + (s2 + s3) + ((s4 + s5) + (s6 + s7));
      int first = outOffset + index[slice + 1];
      if (Double.isNaN(total)) {
        withoutPadding(tile, slice, firstStep, x, xOffset, out, outOffset);
      } else if (oneRow) {
        put(out, first, total, add);
      } else if (header == 2) {
        put(out, first + 7, s7, add);
        put(out, first, s0, add);
        put(out, first + 1, s1, add);
        put(out, first + 2, s2, add);
        put(out, first + 3, s3, add);
        put(out, first + 4, s4, add);
        put(out, first + 5, s5, add);
        put(out, first + 6, s6, add);
      } else {
        put(out, outOffset + index[slice + 8], s7, add);
        put(out, outOffset + index[slice + 7], s6, add);
        put(out, outOffset + index[slice + 6], s5, add);
        put(out, outOffset + index[slice + 5], s4, add);
        put(out, outOffset + index[slice + 4], s3, add);
        put(out, outOffset + index[slice + 3], s2, add);
        put(out, outOffset + index[slice + 2], s1, add);
        put(out, first, s0, add);
      }
    }
  }

  static boolean isPadding(double value) {
    return Double.doubleToRawLongBits(value) == PADDING_BITS;
  }

  static void put(double[] out, int row, double sum, boolean add) {
    out[row] = add ? out[row] + sum : sum;
  }

  /**
   * Computes one slice of any layout slowly, without touching x where a lane is padding.
   *
   * @param slice where the slice starts in the index stream
   */
  static void withoutPadding(
      JavaTile tile,
      int slice,
      int firstStep,
      double[] x,
      int xOffset,
      double[] out,
      int outOffset) {
    SliceLayout layout = tile.slices();
    int[] index = tile.index();
    int columns = slice + 1 + layout.rowsPerSlice();
    boolean oneRow = layout == SliceLayout.LONG_ROWS || layout == SliceLayout.RUNS;
    int group = layout == SliceLayout.STENCILS ? layout.rowsPerSlice() : 1;
    double sum = 0;
    for (int place = group * HEIGHT - 1; place >= 0; place--) {
      int lane = place % HEIGHT;
      int row =
          layout == SliceLayout.SORTED_SLICES
              ? index[slice + 1 + lane]
              : index[slice + 1 + place / HEIGHT] + lane;
      for (int s = 0; s < index[slice]; s++) {
        int step = firstStep + s;
        int v =
            tile.codes() > 0 ? index[tile.codes() + step] + lane : step * group * HEIGHT + place;
        int column =
            layout.columnsPerStep() == HEIGHT
                ? index[columns + s * HEIGHT + lane]
                : index[columns + s] + (layout == SliceLayout.COLUMNS ? 0 : row - index[slice + 1]);
        if (!isPadding(tile.values()[v])) {
          sum += tile.values()[v] * x[xOffset + column];
        }
      }
      if (!oneRow || lane == 0) {
        put(out, outOffset + row, sum, tile.has(Tile.ADD));
        sum = 0;
      }
    }
  }
}
