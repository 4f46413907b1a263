package org.sparsetune.internal.dense;

import org.jspecify.annotations.Nullable;

/**
 * Passes whose coefficients and dot products are {@link Scalar}s. Complex vectors have each real
 * part before its imaginary part, and a dot product conjugates its first vector. On real vectors
 * these are the passes of {@link Vectors}.
 */
public final class ScalarPasses {
  private final Vectors vectors;
  private final boolean complex;

  private final ChunkSums imaginary;

  /** Takes how many doubles a vector has, and how many of them make a number. */
  public ScalarPasses(Vectors vectors, int length, int parts) {
    this.vectors = vectors;
    complex = parts == 2;
    imaginary = new ChunkSums(complex ? length : 0);
  }

  /** Sets y = a x + y on one chunk. */
  public void add(Scalar a, double[] x, double[] y, int from, int to) {
    if (!complex) {
      Vectors.combine(a.re(), x, 1, y, from, to);
      return;
    }
    double re = a.re();
    double im = a.im();
    for (int i = from; i < to; i += 2) {
      y[i] += re * x[i] - im * x[i + 1];
      y[i + 1] += re * x[i + 1] + im * x[i];
    }
  }

  /** Sets y = x + b y on one chunk. */
  public void scaleAndAdd(double[] x, Scalar b, double[] y, int from, int to) {
    if (!complex) {
      Vectors.combine(1, x, b.re(), y, from, to);
      return;
    }
    for (int i = from; i < to; i += 2) {
      double re = y[i];
      y[i] = x[i] + (b.re() * re - b.im() * y[i + 1]);
      y[i + 1] = x[i + 1] + (b.re() * y[i + 1] + b.im() * re);
    }
  }

  /** Sets y = a x + y. */
  public void add(Scalar a, double[] x, double[] y) {
    vectors.passes.forEach(y.length, (from, to) -> add(a, x, y, from, to));
  }

  /** Sets y = a x + y, and returns the dot product of {@code other} and the new y. */
  public Scalar addDot(Scalar a, double[] x, double[] y, double[] other) {
    return sum(
        y.length,
        (from, to) -> {
          add(a, x, y, from, to);
          return complex ? dot(null, other, y, from, to) : Passes.dot(y, other, from, to);
        });
  }

  /** Returns the dot product of W x and W y, where W holds the weights or is the identity. */
  public Scalar dot(double @Nullable [] weights, double[] x, double[] y) {
    return complex
        ? sum(x.length, (from, to) -> dot(weights, x, y, from, to))
        : Scalar.of(vectors.dot(weights, x, y));
  }

  private double dot(double @Nullable [] weights, double[] x, double[] y, int from, int to) {
    double re = 0;
    double im = 0;
    for (int i = from; i < to; i += 2) {
      double weight = weights == null ? 1 : weights[i];
      double a = weight * x[i];
      double b = weight * x[i + 1];
      double c = weight * y[i];
      double d = weight * y[i + 1];
      re += a * c + b * d;
      im += a * d - b * c;
    }
    imaginary.set(from, im);
    return re;
  }

  private Scalar sum(int length, Passes.Pass pass) {
    return new Scalar(vectors.passes.run(length, pass), imaginary.total());
  }
}
