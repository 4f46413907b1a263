package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.precond.ApproximateInverse;

/**
 * A connected, symmetric network with no ground, whose only null vector is the constant. Each
 * product's rounding leaves a little in the sum of the residual. No step can remove that, and CG
 * breaks down once the rest is smaller.
 */
final class FloatingNetwork {
  private final LinearSystem system;
  private final double[] constant;

  /** Each row's part of the rounding, which is in proportion to its norm. */
  private final double[] shares;

  private final double total;

  private FloatingNetwork(LinearSystem system) {
    this.system = system;
    constant = new double[system.operator.rows()];
    Arrays.fill(constant, 1);
    double[] unequal = system.scales.rows.shares();
    shares = unequal == null ? constant : unequal;
    total = system.vectors.passes.dot(constant, shares);
  }

  /** Returns one if the rows add up to zero, and the matrix's multigrid found one floating part. */
  static @Nullable FloatingNetwork of(
      LinearSystem system, Operator matrix, @Nullable ApproximateInverse given) {
    RowBalance balance = system.scales.balance;
    return given != null
            && given.isFirmScalarMultigrid()
            && given.floatingParts() == 1
            && given.isBuiltFor(matrix)
            && system.method.needsSymmetry()
            && balance != null
            && !balance.hasGround
            && !balance.hasEmptyRows
        ? new FloatingNetwork(system)
        : null;
  }

  Conditioning conditioning() {
    return Conditioning.probed(Conditioning.Source.ENTRIES, Size.ZERO, constant, 0);
  }

  /** Makes a residual add up to zero, and returns its squared norm. */
  double balance(double[] r) {
    double sum = system.vectors.passes.dot(constant, r);
    return system.vectors.combineDot(-sum / total, shares, 1, r, r);
  }
}
