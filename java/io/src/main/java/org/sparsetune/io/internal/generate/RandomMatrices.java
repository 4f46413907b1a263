package org.sparsetune.io.internal.generate;

import java.util.SplittableRandom;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

/** Unsymmetric matrices with random patterns, in which all values differ. */
public final class RandomMatrices {
  private static final int HALF_BAND = 2000;
  private static final int UNIFORM_ROW = 8;
  private static final int RMAT_EDGES_PER_VERTEX = 16;
  private static final int CIRCUIT_RAILS = 4;

  private RandomMatrices() {}

  /** Rows of 4 to 36 entries, anywhere within 2,000 columns of the diagonal. */
  public static CsrMatrix band(int order, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return RowBuffer.square(
        order,
        (row, entries) -> {
          for (int k = random.nextInt(4, 37); k > 0; k--) {
            entries.add(near(random, row, HALF_BAND, order), value(random));
          }
        });
  }

  /** Eight entries a row, anywhere. */
  public static CsrMatrix uniform(int order, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return RowBuffer.square(
        order,
        (_, entries) -> {
          for (int k = 0; k < UNIFORM_ROW; k++) {
            entries.add(random.nextInt(order), value(random));
          }
        });
  }

  /** A power-law graph with the Graph 500 probabilities, its vertices numbered at random. */
  public static CsrMatrix rmat(int scale, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int order = 1 << scale;
    int[] label = new int[order];
    for (int i = 0; i < order; i++) {
      int j = random.nextInt(i + 1);
      label[i] = label[j];
      label[j] = i;
    }
    CsrMatrix.Builder builder = CsrMatrix.builder(order, order);
    for (long edge = 0; edge < (long) RMAT_EDGES_PER_VERTEX * order; edge++) {
      int row = 0;
      int column = 0;
      for (int bit = 0; bit < scale; bit++) {
        // The quadrants take 57%, 19%, 19% and 5%.
        int percent = random.nextInt(100);
        int lower = (75 - percent) >>> 31;
        row = row << 1 | lower;
        column = column << 1 | ((56 - percent) >>> 31 ^ lower ^ (94 - percent) >>> 31);
      }
      builder.add(label[row], label[column], value(random));
    }
    return builder.finish(Options.defaults().threads());
  }

  /**
   * Short rows: the diagonal, one to six neighbours, and in one row of five a far link. Four supply
   * rails each have a row and a column that reach about a sixth of all nodes.
   */
  public static CsrMatrix circuit(int order, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] rails = random.ints(CIRCUIT_RAILS, 0, order).toArray();
    return RowBuffer.square(
        order,
        (row, entries) -> {
          entries.add(row, value(random));
          for (int k = random.nextInt(1, 7); k > 0; k--) {
            entries.add(near(random, row, 100, order), value(random));
          }
          if (random.nextInt(5) == 0) {
            entries.add(random.nextInt(order), value(random));
          }
          for (int rail : rails) {
            if (row == rail) {
              for (int node = random.nextInt(6); node < order; node += random.nextInt(1, 12)) {
                entries.add(node, value(random));
              }
            } else if (random.nextInt(6) == 0) {
              entries.add(rail, value(random));
            }
          }
        });
  }

  private static int near(SplittableRandom random, int row, int reach, int order) {
    return random.nextInt(Math.max(0, row - reach), Math.min(order, row + reach + 1));
  }

  private static double value(SplittableRandom random) {
    return random.nextDouble(-1, 1);
  }
}
