package org.sparsetune.internal.exec;

import org.sparsetune.internal.format.symmetric.MirroredRowLayout;

/**
 * A lower triangle that is used both ways, in plain Java, on the streams of {@code
 * mirrored_rows.c}.
 */
final class MirroredRowKernel {
  private static final int GROUP = MirroredRowLayout.GROUP;

  private MirroredRowKernel() {}

  static void windows(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    for (int left = tile.count(), at = 0, v = 0; left > 0; left--, at++) {
      int first = index[at];
      int window = index[at + 1];
      setDiagonal(values, v, window, x, xOffset + first, out, outOffset + first);
      v += window;
      for (at += 2; index[at] > 0; ) {
        int length = index[at];
        int rows = index[at + 1];
        at += 2;
        for (; rows >= GROUP; rows -= GROUP, at += GROUP * (1 + length), v += GROUP * length) {
          addGroup(index, at, length, values, v, x, xOffset, out, outOffset);
        }
        for (; rows > 0; rows--, at += 1 + length, v += length) {
          addRow(index, at, length, values, v, x, xOffset, out, outOffset);
        }
      }
    }
  }

  private static void setDiagonal(
      double[] values, int v, int rows, double[] x, int xStart, double[] out, int outStart) {
    for (int i = 0; i < rows; i++) {
      out[outStart + i] =
          ScalarKernels.isPadding(values[v + i]) ? 0 : values[v + i] * x[xStart + i];
    }
  }

  private static void addGroup(
      int[] index,
      int header,
      int length,
      double[] values,
      int firstValue,
      double[] x,
      int xOffset,
      double[] out,
      int outOffset) {
    double x3 = x[xOffset + index[header + 3]];
    double x0 = x[xOffset + index[header]];
    double x1 = x[xOffset + index[header + 1]];
    double x2 = x[xOffset + index[header + 2]];
    double s0 = 0;
    double s1 = 0;
    double s2 = 0;
    double s3 = 0;
    int end = header + GROUP * (1 + length);
    for (int at = header + GROUP, v = firstValue; at != end; at += GROUP, v += GROUP) {
      s3 += mirror(values[v + 3], index[at + 3], x3, x, xOffset, out, outOffset);
      s0 += mirror(values[v], index[at], x0, x, xOffset, out, outOffset);
      s1 += mirror(values[v + 1], index[at + 1], x1, x, xOffset, out, outOffset);
      s2 += mirror(values[v + 2], index[at + 2], x2, x, xOffset, out, outOffset);
    }
    out[outOffset + index[header]] += s0;
    out[outOffset + index[header + 1]] += s1;
    out[outOffset + index[header + 2]] += s2;
    out[outOffset + index[header + 3]] += s3;
  }

  private static void addRow(
      int[] index,
      int header,
      int length,
      double[] values,
      int firstValue,
      double[] x,
      int xOffset,
      double[] out,
      int outOffset) {
    double own = x[xOffset + index[header]];
    double sum = 0;
    for (int k = 0; k != length; k++) {
      sum += mirror(values[firstValue + k], index[header + 1 + k], own, x, xOffset, out, outOffset);
    }
    out[outOffset + index[header]] += sum;
  }

  /** Adds an entry's term to the row of its twin, and returns its term in its own row. */
  private static double mirror(
      double value, int column, double own, double[] x, int xOffset, double[] out, int outOffset) {
    out[outOffset + column] += value * own;
    return value * x[xOffset + column];
  }
}
