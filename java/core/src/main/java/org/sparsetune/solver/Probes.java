package org.sparsetune.solver;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/**
 * Products with vectors of seeded random signs, which measure an operator's rows without seeing its
 * entries. For such a vector s, entry i of A s is about as large as the 2-norm of row i (Bradley
 * and Murray, "Matrix-free approximate equilibration", 2011).
 *
 * <p>A row's terms can cancel in one probe, so the largest of several counts. The signs also get
 * random sizes from 1 to 1.25, or a row such as (1, -1) would give exactly zero in every other one.
 */
final class Probes {
  /**
   * This many rarely all fall far short of a norm, and that only makes the stopping rule stricter.
   */
  static final int MOST = 6;

  private static final int BLOCK = 256;

  /** Probes are copied from here in blocks, which is several times as fast as drawing them. */
  private static final double[] SIGNS =
      new SplittableRandom(1)
          .doubles(32 * BLOCK, -0.25, 0.25)
          .map(extra -> Math.copySign(1, extra) + extra)
          .toArray();

  private Probes() {}

  /** Sets the probe with this number. It is the same on every run and for any thread count. */
  static void fill(Vectors vectors, int number, double[] probe) {
    long seed = (long) number << Integer.SIZE;
    vectors.passes.run(
        probe.length,
        (from, to) -> {
          for (int done = from, count; done < to; done += count) {
            count = Math.min(BLOCK, to - done);
            int source = new SplittableRandom(seed + done).nextInt(SIGNS.length - BLOCK);
            System.arraycopy(SIGNS, source, probe, done, count);
          }
          return 0;
        });
  }

  /** Sets sizes[i] to the larger of |sizes[i]| and |product[i]|. */
  static void keepLarger(double[] product, double[] sizes, int from, int to) {
    for (int i = from; i < to; i++) {
      sizes[i] = Math.max(Math.abs(sizes[i]), Math.abs(product[i]));
    }
  }

  /** Sets product[i] to a random sum of the terms a[i][j] x[j], and overwrites the probe. */
  static void sumTerms(
      Vectors vectors,
      int number,
      BiConsumer<double[], double[]> multiply,
      double[] x,
      double[] probe,
      double[] product) {
    fill(vectors, number, probe);
    vectors.scale(1, x, probe, probe);
    multiply.accept(probe, product);
  }

  /** Sets sizes[i] to about the 2-norm of the terms a[i][j] x[j]. Probe and product are scratch. */
  static void sizeTerms(
      Vectors vectors,
      BiConsumer<double[], double[]> multiply,
      double[] x,
      double[] probe,
      double[] product,
      double[] sizes) {
    Arrays.fill(sizes, 0);
    for (int k = 0; k < MOST; k++) {
      sumTerms(vectors, k, multiply, x, probe, product);
      keepLarger(product, sizes, 0, sizes.length);
    }
  }
}
