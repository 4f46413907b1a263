package org.sparsetune.internal.direct.factors;

/**
 * Arithmetic on complex numbers in arrays of doubles. A run of them has all its real parts before
 * its imaginary ones, and a vector is a list of runs of one. Real numbers have only the first
 * plane.
 */
public final class Planes {
  private Planes() {}

  /** Returns the size of one number of a vector. */
  public static double size(double[] x, int index, int planes) {
    return planes == 1 ? Math.abs(x[index]) : size(x[2 * index], x[2 * index + 1]);
  }

  public static double size(double re, double im) {
    double square = re * re + im * im;
    return square > 1e-280 && square < 1e280 ? Math.sqrt(square) : StrictMath.hypot(re, im);
  }

  /** Returns the size of each number of a vector. */
  public static double[] sizes(double[] x, int planes) {
    double[] sizes = new double[x.length / planes];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = size(x, i, planes);
    }
    return sizes;
  }

  /** Multiplies a run by a complex number. */
  public static void multiply(double[] w, int start, int run, double re, double im) {
    for (int at = start, end = start + run; at != end; at++) {
      double real = w[at];
      w[at] = real * re - w[at + run] * im;
      w[at + run] = real * im + w[at + run] * re;
    }
  }

  /** Conjugates all runs from one place up to another. */
  public static void conjugate(double[] w, int from, int to, int run) {
    for (int start = from + run; start < to; start += 2 * run) {
      for (int at = start, end = start + run; at != end; at++) {
        w[at] = -w[at];
      }
    }
  }

  public static void conjugate(double[] vector) {
    conjugate(vector, 0, vector.length, 1);
  }
}
