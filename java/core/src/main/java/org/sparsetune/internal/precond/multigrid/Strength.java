package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * How strongly each row is tied to the others. An entry pulls as far as its sign is opposite to
 * that of its row's diagonal entry.
 */
final class Strength {
  /** A row whose pulls add up to less than this share of its diagonal needs only the smoother. */
  private static final double MIN_PULL = 0.2;

  final double[] diagonal;

  /** The sum of the magnitudes beside the diagonal. */
  final double[] offDiagonal;

  /** The root of each row's strongest pull, or 0 for a row that needs only the smoother. */
  final double[] rootOfPull;

  Strength(Csr matrix, int threads) {
    diagonal = new double[matrix.rows()];
    offDiagonal = new double[matrix.rows()];
    rootOfPull = new double[matrix.rows()];
    Partition.of(matrix, threads)
        .run(
            RowPanel::new,
            (from, to, _, panel) -> {
              while (from < to) {
                from = panel.read(matrix, from, to);
                for (int i = 0; i < panel.rows; i++) {
                  measure(panel, i);
                }
              }
            });
  }

  private void measure(RowPanel panel, int i) {
    int row = panel.first + i;
    int end = panel.start[i + 1];
    int at = panel.start[i];
    while (at < end && panel.columns[at] != row) {
      at++;
    }
    double own = at < end ? panel.values[at] : 0;
    double sign = Math.copySign(1, -own);
    if (at < end) {
      panel.values[at] = 0;
    }
    double sizes = 0;
    double pulls = 0;
    // The bits of doubles that are not negative ascend with them, and their maximum is quicker.
    long strongest = 0;
    for (int k = panel.start[i]; k < end; k++) {
      double pull = sign * panel.values[k];
      sizes += Math.abs(pull);
      pulls += pull;
      strongest = Math.max(strongest, Double.doubleToRawLongBits(pull));
    }
    diagonal[row] = own;
    offDiagonal[row] = sizes;
    boolean isTied = own != 0 && (sizes + pulls) / 2 > MIN_PULL * Math.abs(own);
    rootOfPull[row] = isTied ? Math.sqrt(Double.longBitsToDouble(strongest)) : 0;
  }
}
