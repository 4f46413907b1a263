package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;

/** A matrix whose values are all 1 stores none, which saves a graph two thirds of its memory. */
final class Ones {
  private Ones() {}

  static void fill(MemorySegment values, long from, long to) {
    for (long k = from; k < to; k++) {
      values.setAtIndex(JAVA_DOUBLE, k, 1);
    }
  }

  static boolean areAll(double[] values, int from, int to) {
    for (int k = from; k < to; k++) {
      if (values[k] != 1) {
        return false;
      }
    }
    return true;
  }
}
