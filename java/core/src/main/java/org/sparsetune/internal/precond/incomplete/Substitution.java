package org.sparsetune.internal.precond.incomplete;

import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweptInverse;
import org.sparsetune.internal.precond.sweep.Triangles;
import org.sparsetune.internal.precond.sweep.Wavefronts;
import org.sparsetune.internal.tune.TunedOperator;

/** The inverse of one triangle of a matrix, with its diagonal. */
public final class Substitution extends SweptInverse {
  private final Scales scales;
  private final Permutation numbering;

  /** The upper one is empty. */
  private final Triangles triangles;

  private final DenseVector vector;

  public Substitution(Csr matrix, boolean lower, Arithmetic arithmetic) throws BadPivot {
    super("the triangular solver", matrix.rows(), arithmetic.threads());
    double[] diagonal = RowValues.diagonal(matrix, arithmetic.threads());
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(1 / diagonal[row] * diagonal[row])) {
        throw new BadPivot("the diagonal entry", row, diagonal[row]);
      }
    }
    try (Wavefronts fronts = new Wavefronts(matrix, lower, arithmetic.threads())) {
      numbering = fronts.numbering;
      scales =
          Scales.of(fronts.order, i -> diagonal[fronts.numbering.oldOf(i)], arithmetic.threads());
      triangles = Triangles.of(fronts.triangle, scales, arithmetic);
    }
    vector = arithmetic.newVector(matrix.rows(), 1);
  }

  @Override
  public String name() {
    return "substitution";
  }

  @Override
  public boolean isLinear() {
    return true;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return this;
  }

  @Override
  protected Scales scales() {
    return scales;
  }

  @Override
  protected Permutation firstNumbering() {
    return numbering;
  }

  @Override
  protected DenseVector input(int width) {
    return vector;
  }

  @Override
  protected DenseVector solve(int width) {
    triangles.lower().solve(vector, vector);
    return vector;
  }

  @Override
  protected void free() {
    triangles.close();
  }
}
