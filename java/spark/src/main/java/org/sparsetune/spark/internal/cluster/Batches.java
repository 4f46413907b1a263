package org.sparsetune.spark.internal.cluster;

import java.util.Arrays;
import java.util.function.BiConsumer;

/** Checks the vectors of a product, and passes as many to each job as the limits allow. */
public final class Batches {
  private Batches() {}

  public static void check(double[][] x, int xLength, double[][] y, int yLength) {
    if (x.length != y.length) {
      throw new IllegalArgumentException(
          "x holds %d vectors, but y holds %d".formatted(x.length, y.length));
    }
    for (int v = 0; v < x.length; v++) {
      if (x[v].length != xLength || y[v].length != yLength) {
        throw new IllegalArgumentException(
            "x has %d entries and y has %d, but they need %d and %d"
                .formatted(x[v].length, y[v].length, xLength, yLength));
      }
    }
  }

  public static void run(
      int most, double[][] x, double[][] y, BiConsumer<double[][], double[][]> job) {
    for (int from = 0, to; from < x.length; from = to) {
      to = from + Math.min(most, x.length - from);
      job.accept(Arrays.copyOfRange(x, from, to), Arrays.copyOfRange(y, from, to));
    }
  }
}
