package org.sparsetune.internal.format.tile;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CsrView;

/**
 * Pairs of entries that share a place in a dictionary. New values fit the encoding only if each
 * pair is equal again. One thread fills a list.
 */
public final class Ties {
  private static final int PIECE = 1 << 14;

  private final @Nullable ValueMap map;
  private final int[] pairs;
  private int size;

  /** Without a map, nobody wants new values, and nothing is noted. */
  Ties(@Nullable ValueMap map) {
    this.map = map;
    pairs = new int[map == null ? 0 : PIECE];
  }

  public boolean areNoted() {
    return map != null;
  }

  /** Takes two positions in the matrix. */
  public void add(long a, long b) {
    if (map != null && a != b) {
      pairs[size++] = (int) a;
      pairs[size++] = (int) b;
      if (size == PIECE) {
        flush();
      }
    }
  }

  void flush() {
    if (map != null && size > 0) {
      map.addTies(pairs, size);
      size = 0;
    }
  }

  static boolean hold(MemorySegment pairs, CsrView matrix) {
    long differing = 0;
    for (int k = 0, count = (int) (pairs.byteSize() / Long.BYTES); k < count; k++) {
      long pair = pairs.getAtIndex(JAVA_LONG, k);
      differing |= bits(matrix, (int) pair) ^ bits(matrix, (int) (pair >>> Integer.SIZE));
    }
    return differing == 0;
  }

  private static long bits(CsrView matrix, int position) {
    return Double.doubleToRawLongBits(matrix.value(position) + 0.0);
  }
}
