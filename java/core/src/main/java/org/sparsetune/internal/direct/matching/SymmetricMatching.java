package org.sparsetune.internal.direct.matching;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.SparseRows;

/** A scaling from a matching that keeps a matrix symmetric, after Duff and Pralet (2005). */
public final class SymmetricMatching {
  private SymmetricMatching() {}

  /**
   * Returns powers of two that bring all entries to at most 1.
   *
   * @param a a matrix with both triangles
   * @param units powers of two that the scales should stay near, or null
   */
  public static double[] scales(SparseRows a, double @Nullable [] units) {
    Assignment match = Assignment.solve(a, units);
    double[] scales = new double[a.rows()];
    Arrays.setAll(
        scales, i -> Assignment.scale(Math.ceilDiv(match.rowDual[i] + match.columnDual[i], 2)));
    return scales;
  }
}
