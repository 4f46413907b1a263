package org.sparsetune.internal.direct.factors;

import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.sparsetune.internal.dense.Passes;

/**
 * Solves with random right-hand sides, which stand in for rounding errors. The solutions' size
 * tells how much the inverse amplifies those.
 */
public final class Probe {
  /** A prime length keeps the table's period apart from any grid's. */
  private static final double[] NOISE = new double[4093];

  static {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < NOISE.length; i++) {
      NOISE[i] = random.nextDouble(-1, 1);
    }
  }

  private Probe() {}

  /** Returns a fixed number between -1 and 1 for each row, which looks random. */
  public static double noise(int row) {
    return NOISE[row % NOISE.length];
  }

  /**
   * Returns the solutions' mean size for some vectors whose entries are uniform within bounds.
   *
   * @param solver replaces vectors by their solutions
   */
  public static Sizes solve(
      Consumer<double[][]> solver, double[] bounds, int count, double[] columnScales, int threads) {
    double[][] vectors = new double[count][bounds.length];
    new Passes(threads)
        .forEach(
            bounds.length,
            (from, to) -> {
              SplittableRandom random = new SplittableRandom((long) from << Integer.SIZE | count);
              for (double[] vector : vectors) {
                fill(vector, bounds, from, to, random);
              }
            });
    solver.accept(vectors);
    double plain = 0;
    double scaled = 0;
    for (double[] vector : vectors) {
      Sizes sizes = Sizes.of(vector, columnScales);
      plain += sizes.plain() / count;
      scaled += sizes.scaled() / count;
    }
    return new Sizes(plain, scaled);
  }

  private static void fill(
      double[] vector, double[] bounds, int from, int to, SplittableRandom random) {
    for (int i = from; i != to; i++) {
      vector[i] = (2 * random.nextDouble() - 1) * bounds[i];
    }
  }

  /** Does the same for entries within ±1 once the rows are scaled. */
  public static Sizes solveScaled(Factorisation factors, int count, int threads) {
    double[] scales = factors.rowScales();
    double[] bounds = new double[scales.length];
    new Passes(threads).each(bounds.length, i -> bounds[i] = 1 / scales[i]);
    return solve(x -> factors.solve(x, x, false), bounds, count, factors.columnScales(), threads);
  }
}
