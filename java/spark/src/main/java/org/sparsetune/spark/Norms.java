package org.sparsetune.spark;

/** Sizes of vectors, whatever their units. */
final class Norms {
  private Norms() {}

  /** Returns the 2-norm of the first entries, even if their squares lie beyond the doubles. */
  static double of(double[] x, int length) {
    double largest = 0;
    for (int i = 0; i < length; i++) {
      largest = Math.max(largest, Math.abs(x[i]));
    }
    double unit = powerOfTwoNear(largest);
    double inverse = 1 / unit;
    double sum = 0;
    for (int i = 0; i < length; i++) {
      double scaled = x[i] * inverse;
      sum += scaled * scaled;
    }
    return Math.sqrt(sum) * unit;
  }

  /** Returns a factor that scales without rounding, and has an inverse. It is 1 for 0. */
  static double powerOfTwoNear(double size) {
    return size == 0
        ? 1
        : Math.scalb(
            1.0, Math.clamp(Math.getExponent(size), Double.MIN_EXPONENT, Double.MAX_EXPONENT - 1));
  }
}
