package org.sparsetune.bench;

import java.util.SplittableRandom;
import org.sparsetune.CsrMatrix;

/** More families for training, whose shapes vary with the seed as well as their sizes. */
enum Synthetic {
  /** Rows of one length, within a window of any width. */
  WINDOW,
  /** Runs of neighbouring columns near the diagonal, as in structural problems. */
  RUNS,
  /** Runs of neighbouring columns anywhere. */
  STRIPES,
  /** Short rows, and one that holds much of the matrix. */
  ARROW,
  /** Long rows above, and many short ones below. */
  HALVES,
  /** Row lengths that fall as a power law. */
  GRADED;

  CsrMatrix make(long nonzeros, long seed) {
    SplittableRandom random = new SplittableRandom(seed * 31 + name().hashCode());
    int length = 4 << random.nextInt(5);
    double heavy = random.nextDouble(0.2, 0.9);
    int rows =
        (int)
            Math.max(
                8,
                switch (this) {
                  case WINDOW, RUNS, STRIPES -> (double) nonzeros / length;
                  case ARROW, HALVES, GRADED -> (1 - heavy) * nonzeros / 2;
                });
    int cols = this == ARROW ? (int) Math.max(rows, heavy * nonzeros) : rows;
    int reach =
        switch (this) {
          case WINDOW -> (int) Math.pow(cols, random.nextDouble(0.5, 1));
          case STRIPES -> cols;
          default -> 500;
        };
    int run = this == RUNS || this == STRIPES ? 2 + random.nextInt(3) : 1;
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(rows, cols);
    for (int row = 0; row < rows; row++) {
      int count =
          (int)
              Math.min(
                  cols,
                  switch (this) {
                    case WINDOW, RUNS, STRIPES -> length;
                    case ARROW -> row == rows / 2 ? cols : 2;
                    case HALVES -> row < heavy * nonzeros / (8 * length) ? 8 * length : 2;
                    case GRADED -> 2 + heavy * nonzeros / Math.log(rows) / (row + 1);
                  });
      int[] columns = new int[count];
      for (int k = 0; k < count; k++) {
        boolean follows = k > 0 && (k % run > 0 || count > reach);
        columns[k] =
            Math.floorMod(
                follows ? columns[k - 1] + 1 : row + random.nextInt(-reach, reach + 1), cols);
      }
      builder.addRow(columns, random.doubles(count).toArray(), count);
    }
    return builder.build();
  }
}
