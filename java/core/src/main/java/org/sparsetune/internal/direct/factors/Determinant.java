package org.sparsetune.internal.direct.factors;

/**
 * A determinant in a form that cannot overflow.
 *
 * @param sign -1, 0 or 1
 * @param log the natural logarithm of the absolute value
 */
public record Determinant(int sign, double log) {
  public static final Determinant ZERO = new Determinant(0, Double.NEGATIVE_INFINITY);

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
