package org.sparsetune.internal.precond.sweep;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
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
  public static Scales of(SweepOrder order, IntToDoubleFunction diagonal, int threads) {
    double[] columns = new double[order.rows()];
    Passes passes = new Passes(threads);
    double negative =
        passes.run(
            columns.length,
            (from, to) -> {
              int count = 0;
              for (int at = from; at < to; at++) {
                double entry = diagonal.applyAsDouble(order.places.oldOf(at));
                columns[at] = entry == 0 ? 1 : 1 / Math.sqrt(Math.abs(entry));
                count += entry < 0 ? 1 : 0;
              }
              return count;
            });
    if (negative == 0) {
      return new Scales(order, columns, columns);
    }
    double[] rows = new double[columns.length];
    Arrays.setAll(
        rows,
        at -> diagonal.applyAsDouble(order.places.oldOf(at)) < 0 ? -columns[at] : columns[at]);
    return new Scales(order, rows, columns);
  }
}
