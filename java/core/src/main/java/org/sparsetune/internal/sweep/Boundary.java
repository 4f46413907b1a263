package org.sparsetune.internal.sweep;

import java.lang.ref.Reference;
import java.util.function.IntUnaryOperator;
import org.sparsetune.internal.dense.Passes;

/** Applies an inverse to vectors in a caller's numbering and units. */
public final class Boundary {
  /** A vector whose entries add up to within this factor of 1 is safe in floats. */
  private static final double SAFE = 0x1p30;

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

  public void solve(double[] b, double[] x) {
    double size = gather(1, b);
    boolean isSafe = size == 0 || (size < SAFE && size > 1 / SAFE) || !Double.isFinite(size);
    double factor = isSafe ? 1 : Math.scalb(1.0, -Math.getExponent(size));
    if (!isSafe) {
      gather(factor, b);
    }
    SweepVector solution;
    try {
      solution = inverse.solve();
    } finally {
      Reference.reachabilityFence(inverse);
    }
    double[] scale = inverse.scales().columns();
    passes.run(
        index.length,
        (from, to) -> {
          solution.scatter(1 / factor, scale, x, index, from, to);
          return 0;
        });
  }

  private double gather(double factor, double[] b) {
    double[] scale = inverse.scales().rows();
    return passes.run(
        index.length, (from, to) -> inverse.input().gather(factor, scale, b, index, from, to));
  }
}
