package org.sparsetune.internal.precond.saddle;

import static org.sparsetune.internal.precond.saddle.SaddleTuning.TUNING;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Scaling;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.multigrid.Hierarchy;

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

  /** The sign of S. */
  final double sign;

  private final double[] inverseDiagonal;
  private final @Nullable ApproximateInverse cycle;
  private final double share;

  SchurInverse(Csr a, Csr g, Csr b, Csr c, Resources resources) {
    int threads = resources.threads();
    double[] inverseOfA = RowValues.diagonal(a, threads);
    Arrays.setAll(inverseOfA, i -> 1 / inverseOfA[i]);
    double[] diagonal = RowValues.diagonal(c, threads);
    double work = subtractProducts(g, b, inverseOfA, diagonal);
    sign = Arrays.stream(diagonal).map(Math::signum).sum() > 0 ? 1 : -1;
    inverseDiagonal = Arrays.stream(diagonal).map(t -> sign / (t == 0 ? 1 : Math.abs(t))).toArray();

    double e = medianShare(RowValues.sums(a, threads), inverseOfA);
    ApproximateInverse built =
        e > TUNING.minShare() && work <= TUNING.maxFill() * b.nonzeros()
            ? multigrid(g, b, c, inverseOfA, resources)
            : null;
    cycle = built != null && built.failure() == null ? built : null;
    share = cycle == null ? 0 : Math.min(e, 1);
  }

  /** Takes C's diagonal to T's, and returns how many multiplications all of T would take. */
  private static double subtractProducts(Csr g, Csr b, double[] inverseOfA, double[] diagonal) {
    CsrView rows = b.view();
    double work = 0;
    for (int i = 0; i < diagonal.length; i++) {
      for (long k = rows.rowStart(i); k < rows.rowStart(i + 1); k++) {
        int j = rows.column(k);
        diagonal[i] -= rows.value(k) * inverseOfA[j] * g.view().entry(j, i);
        work += g.view().rowLength(j);
      }
    }
    return work;
  }

  private static double medianShare(double[] rowSums, double[] inverseOfA) {
    Arrays.setAll(rowSums, i -> rowSums[i] * inverseOfA[i]);
    Arrays.sort(rowSums);
    return rowSums.length == 0 ? 0 : rowSums[rowSums.length / 2];
  }

  private static ApproximateInverse multigrid(
      Csr g, Csr b, Csr c, double[] inverseOfA, Resources resources) {

    try (Csr scaled = Scaling.of(g, inverseOfA, null, resources.threads());
        Csr product = Product.of(b, scaled, resources.threads());
        Csr t = Sum.of(c, -1, product, resources.threads())) {
      return Hierarchy.of(t, null, resources);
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
