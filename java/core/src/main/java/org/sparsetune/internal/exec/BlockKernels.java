package org.sparsetune.internal.exec;

/**
 * Full square blocks in plain Java, on the streams of {@code blocks.c}. Each block size is written
 * out, since the JIT compiler keeps sums in registers only if they are variables.
 */
final class BlockKernels {
  private static final int HEADER = 3;

  private BlockKernels() {}

  static void blocks(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    switch (tile.block()) {
      case 2 -> side2(tile, x, xOffset, out, outOffset);
      case 3 -> side3(tile, x, xOffset, out, outOffset);
      default -> side4(tile, x, xOffset, out, outOffset);
    }
  }

  private static void side2(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] a = tile.values();
    for (int left = tile.count(), at = 0, v = 0; left > 0; left--) {
      int row = index[at];
      int plainEnd = at + HEADER + index[at + 1];
      int end = plainEnd + index[at + 2];
      double s0 = 0;
      double s1 = 0;
      for (at += HEADER; at != end; at++, v += 4) {
        int column = index[at];
        double x0 = x[xOffset + column];
        double x1 = x[xOffset + column + 1];
        s0 += a[v] * x0 + a[v + 1] * x1;
        s1 += a[v + 2] * x0 + a[v + 3] * x1;
        if (at >= plainEnd) {
          double own0 = x[xOffset + row];
          double own1 = x[xOffset + row + 1];
          int to = outOffset + column;
          out[to] += a[v] * own0 + a[v + 2] * own1;
          out[to + 1] += a[v + 1] * own0 + a[v + 3] * own1;
        }
      }
      out[outOffset + row] += s0;
      out[outOffset + row + 1] += s1;
    }
  }

  private static void side3(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] a = tile.values();
    for (int left = tile.count(), at = 0, v = 0; left > 0; left--) {
      int row = index[at];
      int plainEnd = at + HEADER + index[at + 1];
      int end = plainEnd + index[at + 2];
      double s0 = 0;
      double s1 = 0;
      double s2 = 0;
      for (at += HEADER; at != end; at++, v += 9) {
        int column = index[at];
        double x0 = x[xOffset + column];
        double x1 = x[xOffset + column + 1];
        double x2 = x[xOffset + column + 2];
        s0 += a[v] * x0 + a[v + 1] * x1 + a[v + 2] * x2;
        s1 += a[v + 3] * x0 + a[v + 4] * x1 + a[v + 5] * x2;
        s2 += a[v + 6] * x0 + a[v + 7] * x1 + a[v + 8] * x2;
        if (at >= plainEnd) {
          double own0 = x[xOffset + row];
          double own1 = x[xOffset + row + 1];
          double own2 = x[xOffset + row + 2];
          int to = outOffset + column;
          out[to] += a[v] * own0 + a[v + 3] * own1 + a[v + 6] * own2;
          out[to + 1] += a[v + 1] * own0 + a[v + 4] * own1 + a[v + 7] * own2;
          out[to + 2] += a[v + 2] * own0 + a[v + 5] * own1 + a[v + 8] * own2;
        }
      }
      out[outOffset + row] += s0;
      out[outOffset + row + 1] += s1;
      out[outOffset + row + 2] += s2;
    }
  }

  private static void side4(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] a = tile.values();
    for (int left = tile.count(), at = 0, v = 0; left > 0; left--) {
      int row = index[at];
      int plainEnd = at + HEADER + index[at + 1];
      int end = plainEnd + index[at + 2];
      double s0 = 0;
      double s1 = 0;
      double s2 = 0;
      double s3 = 0;
      for (at += HEADER; at != end; at++, v += 16) {
        int column = index[at];
        double x0 = x[xOffset + column];
        double x1 = x[xOffset + column + 1];
        double x2 = x[xOffset + column + 2];
        double x3 = x[xOffset + column + 3];
        s0 += a[v] * x0 + a[v + 1] * x1 + a[v + 2] * x2 + a[v + 3] * x3;
        s1 += a[v + 4] * x0 + a[v + 5] * x1 + a[v + 6] * x2 + a[v + 7] * x3;
        s2 += a[v + 8] * x0 + a[v + 9] * x1 + a[v + 10] * x2 + a[v + 11] * x3;
        s3 += a[v + 12] * x0 + a[v + 13] * x1 + a[v + 14] * x2 + a[v + 15] * x3;
        if (at >= plainEnd) {
          double own0 = x[xOffset + row];
          double own1 = x[xOffset + row + 1];
          double own2 = x[xOffset + row + 2];
          double own3 = x[xOffset + row + 3];
          int to = outOffset + column;
          out[to] += a[v] * own0 + a[v + 4] * own1 + a[v + 8] * own2 + a[v + 12] * own3;
          out[to + 1] += a[v + 1] * own0 + a[v + 5] * own1 + a[v + 9] * own2 + a[v + 13] * own3;
          out[to + 2] += a[v + 2] * own0 + a[v + 6] * own1 + a[v + 10] * own2 + a[v + 14] * own3;
          out[to + 3] += a[v + 3] * own0 + a[v + 7] * own1 + a[v + 11] * own2 + a[v + 15] * own3;
        }
      }
      out[outOffset + row] += s0;
      out[outOffset + row + 1] += s1;
      out[outOffset + row + 2] += s2;
      out[outOffset + row + 3] += s3;
    }
  }
}
