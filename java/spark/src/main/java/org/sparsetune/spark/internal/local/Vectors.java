package org.sparsetune.spark.internal.local;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;

/** Arithmetic on plain arrays. */
public final class Vectors {
  private Vectors() {}

  public static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  /** Sets y = y + factor x. */
  public static void addMultiple(double factor, double[] x, double[] y) {
    for (int i = 0; i < y.length; i++) {
      y[i] += factor * x[i];
    }
  }

  public static double[] times(double factor, double[] x) {
    return Arrays.stream(x).map(entry -> factor * entry).toArray();
  }

  /** Returns the products of the entries. */
  public static double[] times(double[] factors, double[] x) {
    double[] products = new double[x.length];
    Arrays.setAll(products, i -> factors[i] * x[i]);
    return products;
  }

  public static double[] gaussian(RandomGenerator random, int length) {
    return DoubleStream.generate(random::nextGaussian).limit(length).toArray();
  }

  /**
   * Takes from x its parts along some orthonormal vectors, and returns the norm of what is left.
   */
  public static double orthogonalise(double[] x, List<double[]> basis) {
    // The second pass removes the rounding of the first.
    for (int pass = 0; pass < 2; pass++) {
      basis.forEach(unit -> addMultiple(-dot(unit, x), unit, x));
    }
    return norm(x);
  }

  /** Adds the direction that is new in x to an orthonormal basis, and returns its length in x. */
  public static double extend(List<double[]> basis, double[] x) {
    double[] rest = x.clone();
    double length = orthogonalise(rest, basis);
    basis.add(times(1 / length, rest));
    return length;
  }

  public static double maxNorm(double[] x) {
    return maxNorm(x, x.length);
  }

  private static double maxNorm(double[] x, int length) {
    double largest = 0;
    for (int i = 0; i < length; i++) {
      largest = Math.max(largest, Math.abs(x[i]));
    }
    return largest;
  }

  public static double norm(double[] x) {
    return norm(x, x.length);
  }

  /** Returns the 2-norm of the first entries, even if their squares lie beyond the doubles. */
  public static double norm(double[] x, int length) {
    double unit = powerOfTwoNear(maxNorm(x, length));
    double inverse = 1 / unit;
    double sum = 0;
    for (int i = 0; i < length; i++) {
      double scaled = x[i] * inverse;
      sum += scaled * scaled;
    }
    return Math.sqrt(sum) * unit;
  }

  /** Returns a factor that scales without rounding, and has an inverse. It is 1 for 0. */
  public static double powerOfTwoNear(double size) {
    return size == 0
        ? 1
        : Math.scalb(
            1.0, Math.clamp(Math.getExponent(size), Double.MIN_EXPONENT, Double.MAX_EXPONENT - 1));
  }
}
