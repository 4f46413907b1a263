package org.sparsetune.internal.precond;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.tune.TunedOperator;

/** Jacobi's preconditioner: z[i] = r[i] / a[i][i]. */
public final class Jacobi implements ApproximateInverse, ApproximateInverse.Entrywise {
  private final double[] inverse;
  private final boolean followsMatrix;

  private Jacobi(double[] inverse, boolean followsMatrix) {
    this.inverse = inverse;
    this.followsMatrix = followsMatrix;
  }

  public static ApproximateInverse of(TunedOperator matrix) {
    ApproximateInverse.checkSquare(matrix.rows(), matrix.cols());
    if (matrix.parts() == 2) {
      try (ComplexCsr a = (ComplexCsr) matrix.shareValues()) {
        return ComplexJacobi.of(a, matrix.threads());
      }
    }
    return of(matrix.diagonal(), /* followsMatrix= */ true);
  }

  /**
   * Takes the array over.
   *
   * @param followsMatrix whether new values of the matrix replace these entries
   */
  public static ApproximateInverse of(double[] diagonal, boolean followsMatrix) {
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(diagonal[row]) || !Double.isFinite(1 / diagonal[row])) {
        BadPivot bad = new BadPivot("the diagonal entry", row, diagonal[row]);
        return new Unbuilt(
            "jacobi",
            diagonal.length,
            bad.status(false),
            requireNonNull(bad.getMessage()),
            next -> followsMatrix ? of(next) : of(diagonal, false));
      }
    }
    for (int row = 0; row < diagonal.length; row++) {
      diagonal[row] = 1 / diagonal[row];
    }
    return new Jacobi(diagonal, followsMatrix);
  }

  @Override
  public int rows() {
    return inverse.length;
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(r, z, 0, r.length);
  }

  @Override
  public void apply(double[] r, double[] z, int from, int to) {
    ApproximateInverse.checkLengths("the preconditioner", inverse.length, r, z);
    for (int i = from; i < to; i++) {
      z[i] = inverse[i] * r[i];
    }
  }

  @Override
  public Entrywise entrywise() {
    return this;
  }

  @Override
  public ApproximateInverse in(Permutation numbering) {
    double[] moved = new double[inverse.length];
    numbering.toNew(inverse, moved, new Vectors(1));
    return new Jacobi(moved, false);
  }

  @Override
  public boolean isLinear() {
    return true;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return followsMatrix ? of(matrix) : this;
  }

  @Override
  public String name() {
    return "jacobi";
  }
}
