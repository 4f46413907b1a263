package org.sparsetune.internal.encode;

import java.util.Arrays;
import org.sparsetune.internal.format.Layout;

/**
 * Finds the distinct steps in a value stream. Whole vectors are coded, not single values, so that a
 * kernel decodes a step with one load on any CPU. A pattern matrix, a constant stencil and their
 * padding all come down to a few vectors.
 */
final class ValueDictionary {
  private static final int MOST_VECTORS = 1024;

  /** A dictionary must shrink the stream by this factor to be worth a load a step. */
  private static final int LEAST_GAIN = 2;

  private final char[] table = new char[4 * MOST_VECTORS];
  private final long[] vectors = new long[MOST_VECTORS * Layout.HEIGHT];
  private final long[] step = new long[Layout.HEIGHT];
  private int[] codes = new int[64];
  private int size;

  /** Returns whether the stream has few enough distinct steps. */
  boolean build(double[] values, int steps) {
    int most = Math.min(MOST_VECTORS, steps / LEAST_GAIN);
    if (most == 0) {
      return false;
    }
    if (codes.length < steps) {
      codes = new int[2 * steps];
    }
    int slots = Integer.highestOneBit(4 * most);
    Arrays.fill(table, 0, slots, (char) 0);
    size = 0;
    for (int s = 0; s < steps; s++) {
      long hash = 0;
      for (int lane = 0; lane < Layout.HEIGHT; lane++) {
        step[lane] = Double.doubleToRawLongBits(values[s * Layout.HEIGHT + lane]);
        hash = Long.rotateLeft(hash, 7) ^ step[lane];
      }
      int slot = (int) (((hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L) >>> 40) & (slots - 1);
      while (table[slot] != 0 && !holdsStep(table[slot] - 1)) {
        slot = (slot + 1) & (slots - 1);
      }
      if (table[slot] == 0) {
        if (size == most) {
          return false;
        }
        System.arraycopy(step, 0, vectors, size * Layout.HEIGHT, Layout.HEIGHT);
        table[slot] = (char) ++size;
      }
      codes[s] = (table[slot] - 1) * Layout.HEIGHT;
    }
    return true;
  }

  private boolean holdsStep(int vector) {
    long differing = 0;
    for (int lane = 0; lane < Layout.HEIGHT; lane++) {
      differing |= vectors[vector * Layout.HEIGHT + lane] ^ step[lane];
    }
    return differing == 0;
  }

  double[] vectors() {
    double[] values = new double[size * Layout.HEIGHT];
    for (int i = 0; i < values.length; i++) {
      values[i] = Double.longBitsToDouble(vectors[i]);
    }
    return values;
  }

  /** Returns each step's offset in {@link #vectors}. */
  int[] codes() {
    return codes;
  }
}
