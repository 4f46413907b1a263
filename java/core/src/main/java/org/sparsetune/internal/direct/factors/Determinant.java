package org.sparsetune.internal.direct.factors;

/**
 * A determinant in a form that cannot overflow.
 *
 * @param sign -1, 0 or 1
 * @param angle by which the determinant is turned from that sign; 0 for a real one
 * @param log the natural logarithm of the absolute value
 */
public record Determinant(int sign, double angle, double log) {
  public static final Determinant ZERO = new Determinant(0, Double.NEGATIVE_INFINITY);

  /** Makes a real one. */
  public Determinant(int sign, double log) {
    this(sign, 0, log);
  }

  /** Returns the argument, between -π and π, or NaN if the determinant is 0. */
  public double phase() {
    return sign == 0
        ? Double.NaN
        : sign > 0 ? angle : angle > 0 ? angle - Math.PI : angle + Math.PI;
  }

  /** Returns the sign of the permutation that takes i to {@code image[i]}. */
  public static int signOf(int[] image) {
    boolean[] seen = new boolean[image.length];
    int sign = 1;
    for (int first = 0; first < image.length; first++) {
      for (int i = image[first]; !seen[first] && i != first; i = image[i]) {
        seen[i] = true;
        sign = -sign;
      }
    }
    return sign;
  }
}
