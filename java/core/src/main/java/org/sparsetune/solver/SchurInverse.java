package org.sparsetune.solver;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.matrix.CsrView;

/**
 * About the inverse of the Schur complement S = C - B A⁻¹ G of a matrix [A G; B C].
 *
 * <p>Let T be that with A's diagonal in place of A, and e the share of the diagonal that A's rows
 * sum to. For viscous flow e is 0, and T's diagonal stands for S. For porous flow, or a very short
 * time step, e is 1, and multigrid on T does. In between, the inverses are added (after Cahouet and
 * Chabard, 1988):
 *
 * <pre>
 *   S⁻¹ = (1 - e) diag(T)⁻¹ + e T⁻¹
 * </pre>
 */
final class SchurInverse implements AutoCloseable {
  /** A smaller e matters only on a grid of over a thousand cells a side. */
  private static final double LEAST_SHARE = 1e-6;

  /** T is not formed if that takes more than this many multiplications for each entry of B. */
  private static final double MOST_FILL = 500;

  /** The sign of S. */
  final double sign;

  private final double[] inverseDiagonal;
  private final @Nullable Multigrid cycle;
  private final double share;

  SchurInverse(CsrMatrix a, CsrMatrix g, CsrMatrix b, CsrMatrix c, Options options) {
    double[] inverseOfA = Arrays.stream(a.diagonal()).map(entry -> 1 / entry).toArray();
    double[] diagonal = c.diagonal();
    double work = subtractProducts(g, b, inverseOfA, diagonal);
    sign = Arrays.stream(diagonal).map(Math::signum).sum() > 0 ? 1 : -1;
    inverseDiagonal = Arrays.stream(diagonal).map(t -> sign / (t == 0 ? 1 : Math.abs(t))).toArray();

    double e = medianShare(a.rowSums(), inverseOfA);
    Multigrid built =
        e > LEAST_SHARE && work <= MOST_FILL * b.nonzeros()
            ? multigrid(g, b, c, inverseOfA, options)
            : null;
    cycle = built != null && built.failure().isEmpty() ? built : null;
    share = cycle == null ? 0 : Math.min(e, 1);
  }

  /** Takes C's diagonal to T's, and returns how many multiplications all of T would take. */
  private static double subtractProducts(
      CsrMatrix g, CsrMatrix b, double[] inverseOfA, double[] diagonal) {
    try (Csr left = CsrHandles.borrow(b);
        Csr right = CsrHandles.borrow(g)) {
      CsrView rows = left.view();
      double work = 0;
      for (int i = 0; i < diagonal.length; i++) {
        for (long k = rows.rowStart(i); k < rows.rowStart(i + 1); k++) {
          int j = rows.column(k);
          diagonal[i] -= rows.value(k) * inverseOfA[j] * right.view().entry(j, i);
          work += right.view().rowLength(j);
        }
      }
      return work;
    }
  }

  private static double medianShare(double[] rowSums, double[] inverseOfA) {
    Arrays.setAll(rowSums, i -> rowSums[i] * inverseOfA[i]);
    Arrays.sort(rowSums);
    return rowSums.length == 0 ? 0 : rowSums[rowSums.length / 2];
  }

  private static Multigrid multigrid(
      CsrMatrix g, CsrMatrix b, CsrMatrix c, double[] inverseOfA, Options options) {

    try (CsrMatrix scaled = g.scaled(inverseOfA, null);
        CsrMatrix product = b.times(scaled);
        CsrMatrix t = c.plus(-1, product)) {
      return Preconditioner.amg(t, options);
    }
  }

  void apply(double[] r, double[] z) {
    if (cycle != null) {
      cycle.apply(r, z);
    }
    for (int i = 0; i < z.length; i++) {
      z[i] = (1 - share) * inverseDiagonal[i] * r[i] + (cycle == null ? 0 : share * z[i]);
    }
  }

  @Override
  public void close() {
    if (cycle != null) {
      cycle.close();
    }
  }
}
