package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

/** Moves rows between arrays in which each row holds one value, two, or a multiple of eight. */
final class Lanes {
  /** The most right-hand sides that the kernels take at once. */
  static final int MAX = 24;

  private Lanes() {}

  static int holding(int vectors) {
    return vectors == 1 ? 1 : Math.ceilDiv(vectors, STRIP) * STRIP;
  }

  /** Sets row {@code first + i} of the target to row {@code places[i]} of the source. */
  static void gather(double[] source, int[] places, double[] target, int first, int lanes) {
    if (lanes == 1) {
      for (int i = 0; i < places.length; i++) {
        target[first + i] = source[places[i]];
      }
      return;
    }
    if (lanes == 2) {
      for (int i = 0; i < places.length; i++) {
        target[2 * (first + i)] = source[2 * places[i]];
        target[2 * (first + i) + 1] = source[2 * places[i] + 1];
      }
      return;
    }
    for (int i = 0; i < places.length; i++) {
      for (int lane = 0; lane != lanes; lane += STRIP) {
        System.arraycopy(
            source, places[i] * lanes + lane, target, (first + i) * lanes + lane, STRIP);
      }
    }
  }

  /** Adds row {@code first + i} of the source to row {@code places[i]} of the target. */
  static void scatterAdd(double[] source, int first, int[] places, double[] target, int lanes) {
    if (lanes == 1) {
      for (int i = 0; i < places.length; i++) {
        target[places[i]] += source[first + i];
      }
      return;
    }
    if (lanes == 2) {
      for (int i = 0; i < places.length; i++) {
        target[2 * places[i]] += source[2 * (first + i)];
        target[2 * places[i] + 1] += source[2 * (first + i) + 1];
      }
      return;
    }
    for (int i = 0; i < places.length; i++) {
      for (int lane = 0; lane < lanes; lane += STRIP) {
        addEight(source, (first + i) * lanes + lane, target, places[i] * lanes + lane);
      }
    }
  }

  private static void addEight(double[] source, int from, double[] target, int to) {
    for (int lane = 0; lane < STRIP; lane++) {
      target[to + lane] += source[from + lane];
    }
  }
}
