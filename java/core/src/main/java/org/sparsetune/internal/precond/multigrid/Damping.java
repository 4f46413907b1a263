package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.dense.Passes;

/**
 * Keeps Gauss-Seidel stable with convection, where a row's other entries can outweigh its diagonal
 * and a sweep then magnifies the error. Such a row divides by a larger diagonal, and keeps a share
 * of its old x to make up for it.
 *
 * @param diagonal for each row, what a sweep divides by
 * @param kept for each row, that share
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
record Damping(double[] diagonal, double[] kept) {
  /**
   * Raises each diagonal entry to the sum of its row's positive couplings, so that no substitution
   * makes x grow from row to row. A coarse level is swept more often, and gets the sum of all
   * magnitudes. Upwind differences need neither.
   */
  static Damping of(Strength strength, boolean isCoarse, int threads) {
    double[] raised = new double[strength.diagonal.length];
    double[] kept = new double[raised.length];
    new Passes(threads)
        .each(
            raised.length,
            row -> {
              double own = strength.diagonal[row];
              double wanted =
                  isCoarse ? strength.offDiagonal[row] / Math.abs(own) : strength.pull[row];
              double factor = own != 0 && wanted > 1 ? wanted : 1;
              raised[row] = factor * own;
              kept[row] = 1 - 1 / factor;
            });
    return new Damping(raised, kept);
  }
}
