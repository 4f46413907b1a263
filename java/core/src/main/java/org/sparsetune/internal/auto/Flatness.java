package org.sparsetune.internal.auto;

import java.util.BitSet;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;

/**
 * Tells a matrix from a line or a surface, whose factors stay small, from one that fills space. It
 * looks at how fast the neighbourhoods of a few rows grow.
 */
final class Flatness {
  private static final int SAMPLES = 3;
  private static final int MAX_BALL_ROWS = 8000;

  /** A ball with more than one row in so many meets the boundary, and then grows as a flat one. */
  private static final int ROWS_PER_BALL_ROW = 16;

  /** Twice the radius holds four times the rows in a plane, and nearly eight times in space. */
  private static final double MAX_GROWTH = 4.5;

  private Flatness() {}

  static boolean isFlat(Csr matrix) {
    int flat = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      int root = (int) ((2L * sample + 1) * matrix.rows() / (2 * SAMPLES));
      flat += growth(new CsrCells(matrix), root) <= MAX_GROWTH ? 1 : 0;
    }
    return 2 * flat > SAMPLES;
  }

  private static double growth(CsrCells a, int root) {
    int ballRows = Math.clamp(a.rows() / ROWS_PER_BALL_ROW, 2, MAX_BALL_ROWS);
    BitSet seen = new BitSet();
    int[] queue = new int[4 * ballRows];
    int[] ballSizes = new int[queue.length + 1];
    int size = 0;
    int radius = 0;
    queue[size++] = root;
    seen.set(root);
    for (int next = 0; next < size && size < ballRows; ballSizes[++radius] = size) {
      ballSizes[radius] = size;
      for (int end = size; next < end; next++) {
        for (long k = a.rowStart(queue[next]); k < a.rowEnd(queue[next]); k++) {
          if (size < queue.length && !seen.get(a.column(k))) {
            seen.set(a.column(k));
            queue[size++] = a.column(k);
          }
        }
      }
    }
    double half = (ballSizes[radius / 2] + ballSizes[(radius + 1) / 2]) / 2.0;
    return size / half;
  }
}
