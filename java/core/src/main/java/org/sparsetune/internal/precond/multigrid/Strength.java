package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowVisitor;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.BadPivot;

/**
 * The strength of connection of a matrix's rows. An entry's coupling is -sign(a[i][i]) a[i][j], and
 * m[i] is row i's largest. An entry is strong if its coupling exceeds θ √(m[i] m[j]).
 */
final class Strength {

  final double[] diagonal;

  /** The sum of the magnitudes beside the diagonal. */
  final double[] offDiagonal;

  /** The sum of the positive couplings, over the size of the diagonal. */
  final float[] pull;

  /** Each row's √m, or 0 for a row that needs only the smoother. */
  final double[] rootOfLargest;

  /** Whether a row is not finite, or has entries but none on the diagonal. */
  private volatile boolean isFlawed;

  Strength(CompressedRows matrix, int threads) {
    diagonal = new double[matrix.rows()];
    offDiagonal = new double[matrix.rows()];
    pull = new float[matrix.rows()];
    rootOfLargest = new double[matrix.rows()];
    Partition.of(matrix, threads).visit(matrix, Gauge::new);
  }

  /**
   * Throws for the first row that cannot be smoothed, and names it as it was before a numbering.
   */
  void check(Permutation numbering) throws BadPivot {
    for (int i = 0; isFlawed && i < diagonal.length; i++) {
      if (!Double.isFinite(diagonal[i]) || (diagonal[i] == 0 && offDiagonal[i] > 0)) {
        throw new BadPivot("the diagonal entry", numbering.oldOf(i), diagonal[i]);
      }
      if (!Double.isFinite(offDiagonal[i])) {
        throw new BadPivot("an entry", numbering.oldOf(i), offDiagonal[i]);
      }
    }
  }

  private final class Gauge extends RowVisitor {
    @Override
    public void visit(int i) {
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
      double couplings = 0;
      // The bits of doubles that are not negative ascend with them, and their maximum is quicker.
      long strongest = 0;
      for (int k = panel.start[i]; k < end; k++) {
        double coupling = sign * panel.values[k];
        sizes += Math.abs(coupling);
        couplings += coupling;
        strongest = Math.max(strongest, Double.doubleToRawLongBits(coupling));
      }
      if (own == 0 ? sizes != 0 : !Double.isFinite(own + sizes)) {
        isFlawed = true;
      }
      diagonal[row] = own;
      offDiagonal[row] = sizes;
      pull[row] =
          own == 0 ? 0 : (float) Math.min(Float.MAX_VALUE, (sizes + couplings) / 2 / Math.abs(own));
      rootOfLargest[row] =
          pull[row] > TUNING.minCoupling() ? Math.sqrt(Double.longBitsToDouble(strongest)) : 0;
    }
  }
}
