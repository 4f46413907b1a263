package org.sparsetune.solver;

import java.util.Arrays;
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
  /** The chance that this many all fall short of a row's norm by 100 times is about 1e-13. */
  static final int MOST = 6;

  private static final long SIGN_AND_QUARTER = 0x8003_FFFF_FFFF_FFFFL;
  private static final long ONE = Double.doubleToRawLongBits(1);

  private Probes() {}

  /** Sets the probe with this number. It is the same on every run and for any thread count. */
  static void fill(Vectors vectors, int number, double[] probe) {
    long seed = (number + 1L) << Integer.SIZE;
    vectors.passes.run(
        probe.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            probe[i] = Double.longBitsToDouble((hash(seed + i) & SIGN_AND_QUARTER) | ONE);
          }
          return 0;
        });
  }

  /** Multiplies by odd constants, and folds the well-mixed high bits onto the low ones between. */
  static long hash(long key) {
    long mixed = key * 0x9E37_79B9_7F4A_7C15L;
    return (mixed ^ (mixed >>> Integer.SIZE)) * 0xBF58_476D_1CE4_E5B9L;
  }

  /** Sets sizes[i] to the larger of |sizes[i]| and |product[i]|. */
  static void keepLarger(Vectors vectors, double[] product, double[] sizes) {
    vectors.passes.run(
        sizes.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            sizes[i] = Math.max(Math.abs(sizes[i]), Math.abs(product[i]));
          }
          return 0;
        });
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
      keepLarger(vectors, product, sizes);
    }
  }
}
