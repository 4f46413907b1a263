package org.sparsetune.internal.sweep;

import java.lang.ref.Reference;
import java.util.function.IntUnaryOperator;
import org.sparsetune.internal.dense.Passes;

/** Applies an inverse to vectors in a caller's numbering and units. */
public final class Boundary {
  /** A vector whose entries add up to within this factor of 1 is safe in floats. */
  private static final double SAFE = 0x1p30;

  /** A lone vector is not worth a wide cycle. */
  private static final int LEAST_TOGETHER = 2;

  private final SweptInverse inverse;

  /** The caller's index at each place. */
  private final int[] index;

  private final Passes passes;

  /** Takes the caller's index of each of the matrix's rows. */
  public Boundary(SweptInverse inverse, IntUnaryOperator callersIndex, int threads) {
    this.inverse = inverse;
    index = new int[inverse.scales().order().rows()];
    passes = new Passes(threads);
    passes.run(
        index.length,
        (from, to) -> {
          for (int at = from; at < to; at++) {
            index[at] = callersIndex.applyAsInt(inverse.rowAt(at));
          }
          return 0;
        });
  }

  /** Each vector gets the same bits as it would alone. */
  public void solve(double[][] b, double[][] x) {
    for (int first = 0, width; first < b.length; first += width) {
      width = b.length - first >= LEAST_TOGETHER ? inverse.mostWidth() : 1;
      double[] factors = new double[Math.min(width, b.length - first)];
      for (int lane = 0; lane < factors.length; lane++) {
        factors[lane] = gatherSafely(b[first + lane], inverse.input(width), lane);
      }
      SweepVector solution;
      try {
        solution = inverse.solve(width);
      } finally {
        Reference.reachabilityFence(inverse);
      }
      for (int lane = 0; lane < factors.length; lane++) {
        scatter(1 / factors[lane], solution, lane, x[first + lane]);
      }
    }
  }

  /** Returns the factor by which it has scaled b. */
  private double gatherSafely(double[] b, SweepVector input, int lane) {
    double size = gather(1, b, input, lane);
    if (size == 0 || (size < SAFE && size > 1 / SAFE) || !Double.isFinite(size)) {
      return 1;
    }
    double factor = Math.scalb(1.0, -Math.getExponent(size));
    gather(factor, b, input, lane);
    return factor;
  }

  private double gather(double factor, double[] b, SweepVector input, int lane) {
    double[] scale = inverse.scales().rows();
    return passes.run(
        index.length, (from, to) -> input.gather(lane, factor, scale, b, index, from, to));
  }

  private void scatter(double factor, SweepVector solution, int lane, double[] x) {
    double[] scale = inverse.scales().columns();
    passes.run(
        index.length,
        (from, to) -> {
          solution.scatter(lane, factor, scale, x, index, from, to);
          return 0;
        });
  }
}
