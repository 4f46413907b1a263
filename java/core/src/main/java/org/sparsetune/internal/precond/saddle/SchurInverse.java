package org.sparsetune.internal.precond.saddle;

import static org.sparsetune.internal.precond.saddle.SaddleTuning.TUNING;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.multigrid.Hierarchy;

/**
 * About the inverse of the Schur complement S = C - B A⁻¹ G, in terms of the T of {@link
 * SaddleParts}:
 *
 * <pre>
 *   S⁻¹ = d diag(T)⁻¹ + e T⁻¹
 * </pre>
 */
final class SchurInverse implements AutoCloseable {
  /** The sign of S. */
  final double sign;

  private final double[] inverseDiagonal;
  private final @Nullable ApproximateInverse inverse;
  private final double d;
  private final double e;

  private SchurInverse(SaddleParts parts, double d, double e, @Nullable ApproximateInverse ofT) {
    sign = parts.sign;
    inverseDiagonal = parts.inverseDiagonalOfT();
    inverse = ofT != null && ofT.failure() == null ? ofT : null;
    this.d = inverse == null ? 1 : d;
    this.e = e;
  }

  /**
   * Takes e as the share of the diagonal that A's rows sum to, and d as 1 - e. For viscous flow e
   * is 0. For porous flow, or a very short time step, it is 1 (after Cahouet and Chabard, 1988).
   */
  static SchurInverse forFlow(SaddleParts parts, Resources resources) {
    double[] shares = RowValues.sums(parts.a, parts.threads);
    Arrays.setAll(shares, i -> shares[i] * parts.inverseOfD[i]);
    Arrays.sort(shares);
    double e = shares.length == 0 ? 0 : Math.min(1, shares[shares.length / 2]);
    if (!(e > TUNING.minShare() && parts.isTSparse())) {
      return new SchurInverse(parts, 1, 0, null);
    }
    try (Csr t = parts.formT()) {
      return new SchurInverse(parts, 1 - e, e, Hierarchy.of(t, null, resources));
    }
  }

  /**
   * Is for an A that the {@link Multipliers} have stiffened, which gives the first term. The second
   * serves constraints that nearly depend on each other, as a chain of ties does.
   */
  static SchurInverse forMultipliers(SaddleParts parts, Resources resources) {
    try (Csr t = parts.formT()) {
      double maxFlops = TUNING.maxFill() * parts.a.nonzeros();
      return new SchurInverse(
          parts, TUNING.stiffening(), 1, CompleteFactors.of(t, resources, maxFlops));
    }
  }

  void apply(double[] r, double[] z) {
    if (inverse != null) {
      inverse.apply(r, z);
    }
    for (int i = 0; i < z.length; i++) {
      z[i] = d * inverseDiagonal[i] * r[i] + (inverse == null ? 0 : e * z[i]);
    }
  }

  @Override
  public void close() {
    if (inverse != null) {
      inverse.close();
    }
  }
}
