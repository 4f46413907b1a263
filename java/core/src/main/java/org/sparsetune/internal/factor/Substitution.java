package org.sparsetune.internal.factor;

import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;
import org.sparsetune.internal.sweep.Scales;
import org.sparsetune.internal.sweep.SlicedMatrix;
import org.sparsetune.internal.sweep.SweepOrder;
import org.sparsetune.internal.sweep.SweepVector;
import org.sparsetune.internal.sweep.SweptInverse;
import org.sparsetune.internal.sweep.Triangles;

/** The inverse of one triangle of a matrix, with its diagonal. */
public final class Substitution implements SweptInverse {
  private final Scales scales;
  private final SlicedMatrix triangle;
  private final SweepVector vector;

  public Substitution(Csr matrix, boolean lower, Arithmetic arithmetic) throws BadRow {
    double[] diagonal = RowValues.diagonal(matrix, arithmetic.threads());
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(1 / diagonal[row] * diagonal[row])) {
        throw new BadRow("the diagonal entry", row, diagonal[row]);
      }
    }
    SweepOrder order = new SweepOrder(matrix, SweepOrder.Kind.EXACT, arithmetic.threads());
    scales = Scales.of(order, row -> diagonal[row], arithmetic.threads());
    Triangles both = Triangles.of(matrix, scales, arithmetic);
    (lower ? both.upper() : both.lower()).close();
    triangle = lower ? both.lower() : both.upper();
    vector = new SweepVector(matrix.rows(), arithmetic.precision());
  }

  @Override
  public Scales scales() {
    return scales;
  }

  @Override
  public int rowAt(int place) {
    return scales.order().rowAt[place];
  }

  @Override
  public SweepVector input() {
    return vector;
  }

  @Override
  public SweepVector solve() {
    triangle.solve(vector, vector);
    return vector;
  }

  @Override
  public void close() {
    triangle.close();
  }
}
