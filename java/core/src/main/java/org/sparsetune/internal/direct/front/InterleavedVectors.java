package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

/**
 * Moves eight real vectors into and out of the fronts. They are interleaved, so a row's entries
 * share a cache line, where those of {@link CallerVectors} take eight.
 */
final class InterleavedVectors {
  private final Front[] fronts;
  private final int[] first;
  private final int[] old;
  private final double[] scales;
  private final double[] x;

  InterleavedVectors(FrontTree factors, int side, double[] scales, double[] x) {
    fronts = factors.fronts;
    first = factors.tree.fronts.first;
    old = factors.tree.order[side].oldIndices();
    this.scales = scales;
    this.x = x;
  }

  /** Adds the vectors' entries to a front's own rows. */
  void add(int index, double[] w) {
    int at = fronts[index].inherited * STRIP;
    for (int i = first[index], end = first[index + 1]; i < end; i++, at += STRIP) {
      addRow(scales[i], old[i] * STRIP, w, at);
    }
  }

  /** Sets the vectors' entries from a front's own rows. */
  void set(int index, double[] w) {
    int at = fronts[index].inherited * STRIP;
    for (int i = first[index], end = first[index + 1]; i < end; i++, at += STRIP) {
      setRow(scales[i], w, at, old[i] * STRIP);
    }
  }

  private void addRow(double scale, int from, double[] w, int to) {
    for (int lane = 0; lane < STRIP; lane++) {
      w[to + lane] += scale * x[from + lane];
    }
  }

  private void setRow(double scale, double[] w, int from, int to) {
    for (int lane = 0; lane < STRIP; lane++) {
      x[to + lane] = scale * w[from + lane];
    }
  }
}
