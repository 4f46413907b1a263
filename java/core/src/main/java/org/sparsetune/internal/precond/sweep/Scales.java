package org.sparsetune.internal.precond.sweep;

import org.sparsetune.internal.dense.Passes;

/**
 * The factors that give a matrix a unit diagonal, by place in an order. Whatever the matrix's
 * units, floats then neither overflow nor vanish. A x = b becomes (R A C) (C⁻¹ x) = R b.
 *
 * @param rows R, which is C with the diagonal's signs
 * @param columns C, the inverse root of the diagonal's size
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
public record Scales(SweepOrder order, double[] rows, double[] columns) {
  /** Takes the diagonal entry of each row, of which a 0 counts as 1. */
  public static Scales of(SweepOrder order, double[] diagonal, int threads) {
    int[] rowAt = order.places.oldIndices();
    double[] rows = new double[order.rows()];
    Passes passes = new Passes(threads);
    boolean[] hasNegative = {false};
    passes.each(
        rows.length,
        at -> {
          double entry = diagonal[rowAt[at]];
          rows[at] = entry == 0 ? 1 : Math.copySign(1 / Math.sqrt(Math.abs(entry)), entry);
          if (entry < 0 && !hasNegative[0]) {
            hasNegative[0] = true;
          }
        });
    if (!hasNegative[0]) {
      return new Scales(order, rows, rows);
    }
    double[] columns = new double[rows.length];
    passes.each(rows.length, at -> columns[at] = Math.abs(rows[at]));
    return new Scales(order, rows, columns);
  }
}
