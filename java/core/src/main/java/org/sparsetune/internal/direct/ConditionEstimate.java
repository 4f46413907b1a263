package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.matrix.SparseRows;

/** The condition number in the 1-norm, by the method of Hager (1984) and Higham (1988). */
final class ConditionEstimate {
  private static final int MAX_STEPS = 5;

  private ConditionEstimate() {}

  /** Returns a lower bound, for a matrix that is not singular. */
  static double of(SquareMatrix matrix, Factorisation factors) {
    SparseRows a = matrix.sizes();
    double[] sums = new double[a.rows()];
    for (int k = 0; k < a.value().length; k++) {
      sums[a.column()[k]] += Math.abs(a.value()[k]);
    }
    return a.rows() == 0 ? 1 : sums[Vectors.largestAt(sums)] * inverseNorm(factors, a.rows());
  }

  /** Climbs to the inverse's longest column, and also tries a vector that such a climb can miss. */
  private static double inverseNorm(Factorisation factors, int n) {
    int planes = factors.planes();
    double[] x = new double[n * planes];
    for (int i = 0; i < n; i++) {
      x[i * planes] = (i % 2 == 0 ? 1 : -1) * (1 + i / Math.max(1.0, n - 1));
    }
    double alternating = 1 / sumOfSizes(x, planes) * sumOfSizes(solved(factors, x, false), planes);
    Arrays.setAll(x, k -> k % planes == 0 ? 1.0 / n : 0);
    double best = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
      double length = sumOfSizes(solved(factors, x, false), planes);
      if (!(length > best)) {
        break;
      }
      best = length;
      double[] sizes = Planes.sizes(x, planes);
      Arrays.setAll(x, k -> sizes[k / planes] > 0 ? x[k] / sizes[k / planes] : 1 - k % planes);
      int steepest = Vectors.largestAt(Planes.sizes(solved(factors, x, true), planes));
      Arrays.fill(x, 0);
      x[steepest * planes] = 1;
    }
    return Math.max(best, alternating);
  }

  private static double[] solved(Factorisation factors, double[] x, boolean transposed) {
    factors.solve(new double[][] {x}, new double[][] {x}, transposed);
    return x;
  }

  private static double sumOfSizes(double[] x, int planes) {
    return Arrays.stream(Planes.sizes(x, planes)).sum();
  }
}
