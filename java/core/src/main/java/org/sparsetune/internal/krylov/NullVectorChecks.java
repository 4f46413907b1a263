package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.Permutation;

/**
 * Looks at the entries to tell a null vector from one whose residual is small only beside the
 * largest terms. A matrix with one of the latter is not singular, but too ill-conditioned to solve.
 */
@SuppressWarnings("ArrayRecordComponent")
record NullVectorChecks(RowCells a, double[] d, double[] scaled, double largestPlain) {
  /** Smaller entries of the vector, as a share of the largest, may be only rounding. */
  private static final double SIGNIFICANT = 1e-6;

  /** The terms of a row that has a significant one must cancel this far. */
  private static final double CANCELLED = 1e-3;

  static boolean pass(LinearSystem system, double[] d) {
    double[] scaled = new double[d.length];
    double[] units = system.scales.units;
    Size size = system.sizeOf(d);
    Arrays.setAll(scaled, j -> d[j] * (units == null ? 1 : units[j]) / size.scaled());
    RowBalance balance = system.scales.balance;
    boolean isNetwork = balance != null && balance.isDiffusive();
    Boolean verdict =
        system.operator.readEntries(
            a ->
                new NullVectorChecks(a, stored(system, d), stored(system, scaled), size.plain())
                    .pass(isNetwork));
    return verdict == null || verdict;
  }

  private static double[] stored(LinearSystem system, double[] vector) {
    Permutation numbering = system.operator.numbering();
    if (numbering == null) {
      return vector;
    }
    double[] moved = new double[vector.length];
    numbering.toOld(vector, moved, system.vectors);
    return moved;
  }

  private boolean pass(boolean isNetwork) {
    for (int row = 0; row < a.rows(); row++) {
      if (!cancels(row) || (isNetwork && !isLevel(row))) {
        return false;
      }
    }
    return true;
  }

  /** A network's null vector is level across each link, however weak. */
  private boolean isLevel(int row) {
    for (long k = a.rowStart(row); k < a.rowStart(row + 1); k++) {
      double step = Math.abs(scaled[a.column(k)]) - Math.abs(scaled[row]);
      if (a.value(k) != 0 && Math.abs(step) > SIGNIFICANT) {
        return false;
      }
    }
    return true;
  }

  /** Both units count, since one heavy row makes all columns but its own seem small. */
  private boolean isSignificant(int column) {
    return Math.max(Math.abs(scaled[column]), Math.abs(d[column]) / largestPlain) > SIGNIFICANT;
  }

  private boolean cancels(int row) {
    double sum = 0;
    double terms = 0;
    double significant = 0;
    for (long k = a.rowStart(row); k < a.rowStart(row + 1); k++) {
      int column = a.column(k);
      sum += a.value(k) * d[column];
      terms += Math.abs(a.value(k) * d[column]);
      significant += isSignificant(column) ? Math.abs(a.value(k)) : 0;
    }
    return significant == 0 || Math.abs(sum) <= CANCELLED * terms;
  }
}
