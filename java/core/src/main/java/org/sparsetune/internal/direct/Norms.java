package org.sparsetune.internal.direct;

import java.util.Arrays;

/** Measures of vectors, whose squares may overflow or underflow. */
final class Norms {
  private Norms() {}

  static double euclidean(double[] vector) {
    double largest = 0;
    for (double entry : vector) {
      largest = Math.max(largest, Math.abs(entry));
    }
    if (largest == 0 || !Double.isFinite(largest)) {
      return largest;
    }
    double sum = 0;
    for (double entry : vector) {
      sum += (entry / largest) * (entry / largest);
    }
    return largest * Math.sqrt(sum);
  }

  static int largestAt(double[] x) {
    int at = 0;
    for (int i = 1; i < x.length; i++) {
      at = Math.abs(x[i]) > Math.abs(x[at]) ? i : at;
    }
    return at;
  }

  static double euclidean(double[] vector, double[] scales) {
    double[] scaled = new double[vector.length];
    Arrays.setAll(scaled, i -> vector[i] * scales[i]);
    return euclidean(scaled);
  }
}
