package org.sparsetune.solver;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

/** Jacobi's preconditioner: z[i] = r[i] / a[i][i]. */
final class Jacobi implements Preconditioner, Preconditioner.Pointwise {
  private final double[] inverse;
  private final boolean followsMatrix;
  private final @Nullable BadPivot badPivot;

  /**
   * Takes the array over.
   *
   * @param followsMatrix whether new values of the matrix replace these entries
   */
  Jacobi(double[] diagonal, boolean followsMatrix) {
    this.followsMatrix = followsMatrix;
    inverse = diagonal;
    badPivot = invert(diagonal);
  }

  private Jacobi(Jacobi original, int[] order) {
    inverse = new double[order.length];
    for (int i = 0; i < order.length; i++) {
      inverse[i] = original.inverse[order[i]];
    }
    followsMatrix = false;
    badPivot = original.badPivot;
  }

  @Override
  public Optional<Preconditioner> permuted(int[] order) {
    return order.length == inverse.length ? Optional.of(new Jacobi(this, order)) : Optional.empty();
  }

  private static @Nullable BadPivot invert(double[] diagonal) {
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(diagonal[row]) || !Double.isFinite(1 / diagonal[row])) {
        return BadPivot.at(row, "the diagonal entry", diagonal[row], false);
      }
      diagonal[row] = 1 / diagonal[row];
    }
    return null;
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(r, z, 0, r.length);
  }

  @Override
  public void apply(double[] r, double[] z, int from, int to) {
    BadPivot.checkAbsent(badPivot);
    Preconditioning.checkLengths(inverse.length, r, z);
    for (int i = from; i < to; i++) {
      z[i] = inverse[i] * r[i];
    }
  }

  @Override
  public Optional<Pointwise> pointwise() {
    return Optional.of(this);
  }

  @Override
  public boolean isLinear() {
    return true;
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    try (CsrMatrix matrix = plan.matrix()) {
      return followsMatrix ? Preconditioner.jacobi(matrix) : this;
    }
  }

  @Override
  public Optional<Outcome> failure() {
    return Optional.ofNullable(badPivot).map(BadPivot::outcome);
  }

  @Override
  public String name() {
    return "jacobi";
  }

  @Override
  public String note() {
    return badPivot == null ? "" : badPivot.note();
  }
}
