package org.sparsetune.internal.precond.incomplete;

import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweepVector;
import org.sparsetune.internal.precond.sweep.SweptInverse;
import org.sparsetune.internal.precond.sweep.Triangles;
import org.sparsetune.internal.precond.sweep.Wavefronts;
import org.sparsetune.internal.tune.TunedOperator;

/** The inverse of one triangle of a matrix, with its diagonal. */
public final class Substitution extends SweptInverse {
  private final Scales scales;
  private final int[] rows;

  /** The upper one is empty. */
  private final Triangles triangles;

  private final SweepVector vector;

  public Substitution(Csr matrix, boolean lower, Arithmetic arithmetic) throws BadPivot {
    super("the triangular solver", matrix.rows(), arithmetic.threads());
    double[] diagonal = RowValues.diagonal(matrix, arithmetic.threads());
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(1 / diagonal[row] * diagonal[row])) {
        throw new BadPivot("the diagonal entry", row, diagonal[row]);
      }
    }
    try (Wavefronts fronts = new Wavefronts(matrix, lower, arithmetic.threads())) {
      rows = fronts.rows;
      scales = Scales.of(fronts.order, i -> diagonal[fronts.rows[i]], arithmetic.threads());
      triangles = Triangles.of(fronts.triangle, scales, arithmetic);
    }
    vector = new SweepVector(matrix.rows(), arithmetic.precision());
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
  protected int rowAt(int place) {
    return rows[scales.order().rowAt[place]];
  }

  @Override
  protected SweepVector input(int width) {
    return vector;
  }

  @Override
  protected SweepVector solve(int width) {
    triangles.lower().solve(vector, vector);
    return vector;
  }

  @Override
  protected void free() {
    triangles.close();
  }
}
