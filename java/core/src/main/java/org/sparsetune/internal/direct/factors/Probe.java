package org.sparsetune.internal.direct.factors;

import java.util.SplittableRandom;
import java.util.function.Consumer;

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
      Consumer<double[][]> solver, double[] bounds, int count, double[] columnScales) {
    SplittableRandom random = new SplittableRandom(count);
    double[][] vectors = new double[count][bounds.length];
    for (double[] vector : vectors) {
      fill(vector, bounds, random);
    }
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

  private static void fill(double[] vector, double[] bounds, SplittableRandom random) {
    for (int i = 0; i != vector.length; i++) {
      vector[i] = (2 * random.nextDouble() - 1) * bounds[i];
    }
  }

  /** Does the same for entries within ±1 once the rows are scaled. */
  public static Sizes solveScaled(Factorisation factors, int count) {
    double[] bounds = factors.rowScales().clone();
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] = 1 / bounds[i];
    }
    return solve(x -> factors.solve(x, x, false), bounds, count, factors.columnScales());
  }
}
