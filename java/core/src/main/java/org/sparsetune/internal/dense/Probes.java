package org.sparsetune.internal.dense;

import java.util.SplittableRandom;

/**
 * Vectors of seeded random signs, which measure an operator without seeing its entries. The signs
 * also get random sizes from 1 to 1.25, or a row such as (1, -1) would give exactly zero for every
 * other one.
 */
public final class Probes {
  private static final int BLOCK = 256;

  /** Probes are copied from here in blocks, which is several times as fast as drawing them. */
  private static final double[] SIGNS = signs(32 * BLOCK);

  private Probes() {}

  private static double[] signs(int count) {
    SplittableRandom random = new SplittableRandom(1);
    double[] signs = new double[count];
    for (int i = 0; i < count; i++) {
      double extra = random.nextDouble(-0.25, 0.25);
      signs[i] = Math.copySign(1, extra) + extra;
    }
    return signs;
  }

  /** Sets the probe with this number. It is the same on every run and for any thread count. */
  public static void fill(Vectors vectors, int number, double[] probe) {
    long seed = (long) number << Integer.SIZE;
    vectors.passes.forEach(
        probe.length,
        (from, to) -> {
          for (int done = from, count; done < to; done += count) {
            count = Math.min(BLOCK, to - done);
            int source = new SplittableRandom(seed + done).nextInt(SIGNS.length - BLOCK);
            System.arraycopy(SIGNS, source, probe, done, count);
          }
        });
  }
}
