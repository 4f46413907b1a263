package org.sparsetune.spark.internal.tall;

import org.sparsetune.Plan;

/** Up to eight vectors, laid out as {@link Plan#multiplyGram} takes them. */
final class Interleaved {
  /** So many fill a cache line. */
  static final int MAX_WIDTH = 8;

  /** How many vectors there is room for. The kernel is quickest for 1, 4 and 8. */
  final int width;

  final double[] entries;

  Interleaved(int count, int length) {
    width = count == 1 ? 1 : count <= MAX_WIDTH / 2 ? MAX_WIDTH / 2 : MAX_WIDTH;
    entries = new double[width * length];
  }

  static Interleaved of(double[][] vectors, int from, int to) {
    Interleaved all = new Interleaved(to - from, vectors[from].length);
    for (int v = from; v < to; v++) {
      for (int j = 0; j < vectors[v].length; j++) {
        all.entries[j * all.width + v - from] = vectors[v][j];
      }
    }
    return all;
  }

  double[] vector(int v) {
    double[] vector = new double[entries.length / width];
    for (int j = 0; j < vector.length; j++) {
      vector[j] = entries[j * width + v];
    }
    return vector;
  }
}
