package org.sparsetune.internal.direct.kernel;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

/** The product of two strips, which is a tile of eight by eight, in plain Java. */
class TileProduct {
  /** Sets tile[8 j + i] to the sum over k of a[start + k step + i] b[8 k + j]. */
  void multiply(double[] a, int start, int step, double[] b, int depth, double[] tile) {
    for (int j = 0; j < STRIP; j += 2) {
      for (int i = 0; i < STRIP; i += 4) {
        multiplyPatch(a, start + i, step, b, j, depth, tile, j * STRIP + i);
      }
    }
  }

  private static void multiplyPatch(
      double[] a, int start, int step, double[] b, int column, int depth, double[] tile, int to) {
    double s00 = 0;
    double s10 = 0;
    double s20 = 0;
    double s30 = 0;
    double s01 = 0;
    double s11 = 0;
    double s21 = 0;
    double s31 = 0;
    for (int k = 0, at = start; k < depth; k++, at += step) {
      double b0 = b[k * STRIP + column];
      double b1 = b[k * STRIP + column + 1];
      s00 += a[at] * b0;
      s10 += a[at + 1] * b0;
      s20 += a[at + 2] * b0;
      s30 += a[at + 3] * b0;
      s01 += a[at] * b1;
      s11 += a[at + 1] * b1;
      s21 += a[at + 2] * b1;
      s31 += a[at + 3] * b1;
    }
    tile[to] = s00;
    tile[to + 1] = s10;
    tile[to + 2] = s20;
    tile[to + 3] = s30;
    tile[to + STRIP] = s01;
    tile[to + STRIP + 1] = s11;
    tile[to + STRIP + 2] = s21;
    tile[to + STRIP + 3] = s31;
  }
}
