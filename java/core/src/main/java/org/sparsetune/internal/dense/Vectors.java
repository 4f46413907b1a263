package org.sparsetune.internal.dense;

import java.util.concurrent.atomic.DoubleAccumulator;
import org.jspecify.annotations.Nullable;

/** The fused, threaded vector passes that the methods share. */
public final class Vectors {
  public final Passes passes;
  public final int threads;

  public Vectors(int threads) {
    this.threads = threads;
    passes = new Passes(threads);
  }

  /** Sets y = a x + b y on one chunk, in a loop that the JIT compiler vectorises. */
  public static void combine(double a, double[] x, double b, double[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = a * x[i] + b * y[i];
    }
  }

  /** Sets y = a x + b y. */
  public void combine(double a, double[] x, double b, double[] y) {
    passes.forEach(y.length, (from, to) -> combine(a, x, b, y, from, to));
  }

  /** Sets z = a x + b y + c z. */
  public void combine(double a, double[] x, double b, double[] y, double c, double[] z) {
    passes.forEach(
        z.length,
        (from, to) -> {
          combine(a, x, c, z, from, to);
          combine(b, y, 1, z, from, to);
        });
  }

  /** Sets y[i] = x[index[i]]. */
  public void gather(double[] x, int[] index, double[] y) {
    passes.forEach(
        index.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            y[i] = x[index[i]];
          }
        });
  }

  /** Sets y[index[i]] = a x[i]. */
  public void scatter(double a, double[] x, int[] index, double[] y) {
    passes.forEach(
        index.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            y[index[i]] = a * x[i];
          }
        });
  }

  /** Fills a vector with the first entries of several: entry i of each, then entry i + 1. */
  public void interleave(double[][] separate, double[] interleaved) {
    int count = separate.length;
    passes.forEach(
        interleaved.length / count,
        (from, to) -> {
          for (int v = 0; v < count; v++) {
            double[] one = separate[v];
            for (int i = from; i < to; i++) {
              interleaved[i * count + v] = one[i];
            }
          }
        });
  }

  /** Undoes {@link #interleave}. */
  public void separate(double[] interleaved, double[][] separate) {
    int count = separate.length;
    passes.forEach(
        interleaved.length / count,
        (from, to) -> {
          for (int v = 0; v < count; v++) {
            double[] one = separate[v];
            for (int i = from; i < to; i++) {
              one[i] = interleaved[i * count + v];
            }
          }
        });
  }

  /** Sets y = a x + b y, and returns the dot product of the new y and {@code other}. */
  public double combineDot(double a, double[] x, double b, double[] y, double[] other) {
    return passes.run(
        y.length,
        (from, to) -> {
          combine(a, x, b, y, from, to);
          return Passes.dot(y, other, from, to);
        });
  }

  /** Multiplies a vector by a factor, on this thread. */
  public static void scale(double factor, double[] x) {
    for (int i = 0; factor != 1 && i < x.length; i++) {
      x[i] *= factor;
    }
  }

  /** Sets y = a x, without reading y. */
  public void scale(double a, double[] x, double[] y) {
    passes.forEach(
        y.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            y[i] = a * x[i];
          }
        });
  }

  /** Sets y[i] = a w[i] x[i], without reading y. */
  public void scale(double a, double[] w, double[] x, double[] y) {
    passes.forEach(
        y.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            y[i] = a * (w[i] * x[i]);
          }
        });
  }

  /** Sets y[i] = x[i] / w[i]. */
  public void divide(double[] x, double[] w, double[] y) {
    passes.forEach(
        y.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            y[i] = x[i] / w[i];
          }
        });
  }

  /** Returns the dot product of W x and W y, where W holds the weights or is the identity. */
  public double dot(double @Nullable [] weights, double[] x, double[] y) {
    if (weights == null) {
      return passes.dot(x, y);
    }
    return passes.run(
        x.length,
        (from, to) -> {
          double sum = 0;
          for (int i = from; i < to; i++) {
            sum += (weights[i] * x[i]) * (weights[i] * y[i]);
          }
          return sum;
        });
  }

  /** Returns the largest magnitude in W x, where W holds the weights or is the identity. */
  public double largest(double @Nullable [] weights, double[] x) {
    DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
    passes.forEach(
        x.length,
        (from, to) ->
            largest.accumulate(
                weights == null ? largest(x, from, to) : largest(weights, x, from, to)));
    return largest.get();
  }

  private static double largest(double[] weights, double[] x, int from, int to) {
    long largest = 0;
    for (int i = from; i < to; i++) {
      largest = Math.max(largest, sizeBits(weights[i] * x[i]));
    }
    return Double.longBitsToDouble(largest);
  }

  /** Returns the largest magnitude in a range, or NaN if it holds one. */
  public static double largest(double[] x, int from, int to) {
    long largest = 0;
    for (int i = from; i < to; i++) {
      largest = Math.max(largest, sizeBits(x[i]));
    }
    return Double.longBitsToDouble(largest);
  }

  public static double largest(double[] x) {
    return largest(x, 0, x.length);
  }

  /** Returns where the first entry of the largest magnitude is. */
  public static int largestAt(double[] x) {
    int at = 0;
    for (int i = 1; i < x.length; i++) {
      at = Math.abs(x[i]) > Math.abs(x[at]) ? i : at;
    }
    return at;
  }

  /** Returns bits that are ordered as sizes are, with NaN last, and compare without a branch. */
  public static long sizeBits(double value) {
    return Double.doubleToRawLongBits(value) & Long.MAX_VALUE;
  }

  public double norm(double[] x) {
    return norm(null, x);
  }

  /** Returns the 2-norm of W x, where W holds the weights or is the identity. */
  public double norm(double @Nullable [] weights, double[] x) {
    return root(dot(weights, x, x), weights, x);
  }

  /** Sets y = x - y, and returns the 2-norm of the new y. */
  public double subtractFrom(double[] x, double[] y) {
    return root(combineDot(1, x, -1, y, y), null, y);
  }

  /** Returns the root of the squares of W x, which it sums again if they overflowed or vanished. */
  private double root(double squares, double @Nullable [] weights, double[] x) {
    if (isSafeSum(squares)) {
      return Math.sqrt(squares);
    }
    double factor = rescaling(squares);
    double rescaled =
        passes.run(
            x.length,
            (from, to) -> {
              double sum = 0;
              for (int i = from; i < to; i++) {
                double entry = x[i] * factor * (weights == null ? 1 : weights[i]);
                sum += entry * entry;
              }
              return sum;
            });
    return Math.sqrt(rescaled) / factor;
  }

  /** Returns whether a sum of squares has neither overflowed nor vanished. */
  public static boolean isSafeSum(double squares) {
    return Double.isNaN(squares) || (squares > 1e-280 && squares < 1e280);
  }

  /** Returns the factor that brings the terms of an unsafe sum into range. */
  public static double rescaling(double squares) {
    return squares > 1 ? 0x1p-600 : 0x1p600;
  }

  /** Returns a power of two near a size. Scaling by it rounds nothing. */
  public static double powerOfTwoNear(double size) {
    return Math.scalb(1.0, Math.clamp(Math.getExponent(size), -1000, 1000));
  }
}
