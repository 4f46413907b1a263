package org.sparsetune.internal.factor;

import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;
import org.sparsetune.internal.sweep.Scales;
import org.sparsetune.internal.sweep.SweepVector;
import org.sparsetune.internal.sweep.SweptInverse;
import org.sparsetune.internal.sweep.Triangles;
import org.sparsetune.internal.sweep.Wavefronts;

/** The inverse of one triangle of a matrix, with its diagonal. */
public final class Substitution implements SweptInverse {
  private final Scales scales;
  private final int[] rows;

  /** The upper one is empty. */
  private final Triangles triangles;

  private final SweepVector vector;

  public Substitution(Csr matrix, boolean lower, Arithmetic arithmetic) throws BadRow {
    double[] diagonal = RowValues.diagonal(matrix, arithmetic.threads());
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(1 / diagonal[row] * diagonal[row])) {
        throw new BadRow("the diagonal entry", row, diagonal[row]);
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
  public Scales scales() {
    return scales;
  }

  @Override
  public int rowAt(int place) {
    return rows[scales.order().rowAt[place]];
  }

  @Override
  public SweepVector input(int width) {
    return vector;
  }

  @Override
  public SweepVector solve(int width) {
    triangles.lower().solve(vector, vector);
    return vector;
  }

  @Override
  public void close() {
    triangles.close();
  }
}
