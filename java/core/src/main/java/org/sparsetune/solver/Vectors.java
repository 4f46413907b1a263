package org.sparsetune.solver;

import org.sparsetune.internal.threads.Passes;

/** The fused, threaded vector passes that the methods share. */
final class Vectors {
  final Passes passes;

  Vectors(int threads) {
    passes = new Passes(threads);
  }

  /** Sets y = a x + b y on one chunk, in a loop that the JIT compiler vectorises. */
  static void combine(double a, double[] x, double b, double[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = a * x[i] + b * y[i];
    }
  }

  /** Sets y = a x + b y. */
  void combine(double a, double[] x, double b, double[] y) {
    passes.run(
        y.length,
        (from, to) -> {
          combine(a, x, b, y, from, to);
          return 0;
        });
  }

  /** Sets y = a x + b y, and returns the dot product of the new y and {@code other}. */
  double combineDot(double a, double[] x, double b, double[] y, double[] other) {
    return passes.run(
        y.length,
        (from, to) -> {
          combine(a, x, b, y, from, to);
          return Passes.dot(y, other, from, to);
        });
  }

  /** Sets y = a x, without reading y. */
  void scale(double a, double[] x, double[] y) {
    passes.run(
        y.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            y[i] = a * x[i];
          }
          return 0;
        });
  }

  /** Returns the 2-norm, also where the squares overflow or vanish. */
  double norm(double[] x) {
    double squares = passes.dot(x, x);
    if (Double.isNaN(squares) || (squares > 1e-280 && squares < 1e280)) {
      return Math.sqrt(squares);
    }
    double unit = squares > 1 ? 0x1p600 : 0x1p-600;
    return unit
        * Math.sqrt(
            passes.run(
                x.length,
                (from, to) -> {
                  double sum = 0;
                  for (int i = from; i < to; i++) {
                    sum += (x[i] / unit) * (x[i] / unit);
                  }
                  return sum;
                }));
  }
}
