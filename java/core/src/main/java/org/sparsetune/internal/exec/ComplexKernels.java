package org.sparsetune.internal.exec;

import org.sparsetune.internal.format.slices.SliceLayout;
import org.sparsetune.internal.format.symmetric.MirroredRowLayout;
import org.sparsetune.internal.format.tile.Tile;

/**
 * Kernels for complex numbers in plain Java, on the streams of the real ones. Indices and offsets
 * count complex numbers, so number k of an array is its doubles 2k and 2k + 1.
 */
final class ComplexKernels {
  private static final int HEIGHT = Tile.HEIGHT;

  private ComplexKernels() {}

  static void csr(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    for (int row = 0; row < tile.count(); row++) {
      int first = index[tile.codes() + row];
      int length = index[tile.codes() + row + 1] - first;
      sum(tile, first, first, length, 1, x, xOffset, out, outOffset + row, false);
    }
  }

  static void move(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    for (int i = 0; i < index.length; i++) {
      out[2 * (outOffset + i)] = x[2 * (xOffset + index[i])];
      out[2 * (outOffset + i) + 1] = x[2 * (xOffset + index[i]) + 1];
    }
  }

  /** Spare lanes of a sorted slice repeat lane 0's row, which is written last. */
  static void gathered(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    SliceLayout layout = tile.slices();
    boolean add = tile.has(Tile.ADD);
    for (int left = tile.count(), slice = 0, v = 0; left > 0; left--) {
      int steps = index[slice];
      int columns = slice + 1 + layout.rowsPerSlice();
      if (layout == SliceLayout.LONG_ROWS) {
        sum(
            tile,
            columns,
            v,
            steps * HEIGHT,
            1,
            x,
            xOffset,
            out,
            outOffset + index[slice + 1],
            add);
      } else {
        for (int lane = HEIGHT - 1; lane >= 0; lane--) {
          int row =
              layout == SliceLayout.SLICES ? index[slice + 1] + lane : index[slice + 1 + lane];
          sum(tile, columns + lane, v + lane, steps, HEIGHT, x, xOffset, out, outOffset + row, add);
        }
      }
      slice = columns + steps * HEIGHT;
      v += steps * HEIGHT;
    }
  }

  /** Sets or adds a row's sum of slots that lie {@code stride} apart in both streams. */
  private static void sum(
      JavaTile tile,
      int firstColumn,
      int firstValue,
      int slots,
      int stride,
      double[] x,
      int xOffset,
      double[] out,
      int row,
      boolean add) {
    int[] index = tile.index();
    double[] values = tile.values();
    // As in C, each of the four real products has a sum of its own.
    double ac = 0;
    double bd = 0;
    double bc = 0;
    double ad = 0;
    for (int k = 0; k != slots * stride; k += stride) {
      double a = values[2 * (firstValue + k)];
      double b = values[2 * (firstValue + k) + 1];
      if (!ScalarKernels.isPadding(a)) {
        int j = 2 * (xOffset + index[firstColumn + k]);
        ac += a * x[j];
        bd += b * x[j + 1];
        bc += b * x[j];
        ad += a * x[j + 1];
      }
    }
    ScalarKernels.put(out, 2 * row, ac - bd, add);
    ScalarKernels.put(out, 2 * row + 1, bc + ad, add);
  }

  static void mirroredRows(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    for (int left = tile.count(), at = 0, v = 0; left > 0; left--, at++) {
      for (int row = index[at], end = row + index[at + 1]; row < end; row++, v++) {
        setDiagonal(tile.values(), 2 * v, x, 2 * (xOffset + row), out, 2 * (outOffset + row));
      }
      for (at += 2; index[at] > 0; ) {
        int length = index[at];
        int rows = index[at + 1];
        at += 2;
        for (int group; rows > 0; rows -= group, at += group * (1 + length), v += group * length) {
          group = rows >= MirroredRowLayout.GROUP ? MirroredRowLayout.GROUP : 1;
          for (int lane = 0; lane < group; lane++) {
            addRow(tile, at + lane, v + lane, length, group, x, xOffset, out, outOffset);
          }
        }
      }
    }
  }

  private static void setDiagonal(double[] values, int v, double[] x, int j, double[] out, int i) {
    boolean stored = !ScalarKernels.isPadding(values[v]);
    out[i] = stored ? values[v] * x[j] - values[v + 1] * x[j + 1] : 0;
    out[i + 1] = stored ? values[v] * x[j + 1] + values[v + 1] * x[j] : 0;
  }

  /** Adds a row's entries to its own sum, and their twins to the rows of their columns. */
  private static void addRow(
      JavaTile tile,
      int header,
      int firstValue,
      int length,
      int stride,
      double[] x,
      int xOffset,
      double[] out,
      int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    int row = index[header];
    sum(tile, header + stride, firstValue, length, stride, x, xOffset, out, outOffset + row, true);
    double sign = tile.has(Tile.CONJUGATE) ? -1 : 1;
    double re = x[2 * (xOffset + row)];
    double im = x[2 * (xOffset + row) + 1];
    for (int k = 0; k != length * stride; k += stride) {
      double a = values[2 * (firstValue + k)];
      double b = sign * values[2 * (firstValue + k) + 1];
      int i = 2 * (outOffset + index[header + stride + k]);
      out[i] += a * re - b * im;
      out[i + 1] += a * im + b * re;
    }
  }
}
