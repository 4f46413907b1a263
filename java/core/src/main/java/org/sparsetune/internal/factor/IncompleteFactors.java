package org.sparsetune.internal.factor;

import java.util.Arrays;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;
import org.sparsetune.internal.sweep.Scales;
import org.sparsetune.internal.sweep.SweepOrder;
import org.sparsetune.internal.sweep.SweepVector;
import org.sparsetune.internal.sweep.SweptInverse;
import org.sparsetune.internal.sweep.Triangles;

/**
 * ILU(0) and IC(0), by {@link Elimination}. For a symmetric matrix with positive pivots the two are
 * the same. If a pivot of IC(0) is not positive, the diagonal is enlarged (Manteuffel, 1980).
 */
public final class IncompleteFactors implements SweptInverse {
  private static final double FIRST_SHIFT = 1e-3;

  /** A diagonal enlarged by this much outweighs any row of a positive definite matrix. */
  private static final double LAST_SHIFT = 1e10;

  /** By what share of itself the diagonal was enlarged. */
  public final double shift;

  public final int replacedPivots;

  private final boolean cholesky;
  private final RowOrder numbering;
  private final Scales scales;
  private final Triangles factors;
  private final SweepVector vector;

  private IncompleteFactors(
      RowOrder numbering,
      Scales scales,
      Triangles factors,
      Elimination elimination,
      double shift,
      Precision precision) {
    this.numbering = numbering;
    this.factors = factors;
    this.shift = shift;
    replacedPivots = elimination.replacedPivots.get();
    cholesky = elimination.cholesky;
    double[] rows = cholesky ? elimination.inverseRoots : elimination.pivots;
    Arrays.setAll(rows, at -> scales.rows()[at] * (cholesky ? rows[at] : 1 / rows[at]));
    this.scales = new Scales(scales.order(), rows, cholesky ? rows : scales.columns());
    vector = new SweepVector(rows.length, precision);
  }

  public static IncompleteFactors of(
      Csr given, RowOrder numbering, boolean cholesky, Arithmetic wanted) throws BadRow {
    int threads = wanted.threads();
    double[] diagonal = RowValues.diagonal(given, threads);
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(diagonal[row]) || (cholesky && diagonal[row] <= 0)) {
        throw new BadRow("the diagonal entry", row, diagonal[row]);
      }
    }
    try (Csr matrix = numbering.applyTo(given, threads)) {
      SweepOrder.Kind kind = cholesky ? SweepOrder.Kind.MIRRORED : SweepOrder.Kind.LEVELLED;
      SweepOrder order = new SweepOrder(matrix, kind, threads);
      // The factors of a narrow band are almost exact, and floats would spoil that.
      Arithmetic arithmetic =
          order.isOneBlock() ? new Arithmetic(threads, wanted.isa(), Precision.DOUBLE) : wanted;
      Scales scales = Scales.of(order, row -> diagonal[numbering.row(row)], threads);
      for (double shift = 0; ; shift = Math.max(FIRST_SHIFT, 4 * shift)) {
        double[] pivots = new double[diagonal.length];
        for (int at = 0; at < pivots.length; at++) {
          pivots[at] = diagonal[numbering.row(order.rowAt[at])] == 0 ? 0 : 1 + shift;
        }
        Elimination elimination = new Elimination(pivots, cholesky);
        Triangles factors = elimination.factorise(matrix, scales, arithmetic);
        int failed = elimination.firstFailed.get();
        if (failed == pivots.length) {
          return new IncompleteFactors(
              numbering, scales, factors, elimination, shift, arithmetic.precision());
        }
        factors.close();
        if (!cholesky || shift > LAST_SHIFT || !Double.isFinite(pivots[failed])) {
          double pivot = pivots[failed] / scales.rows()[failed] / scales.columns()[failed];
          throw new BadRow("the pivot", numbering.row(order.rowAt[failed]), pivot);
        }
      }
    }
  }

  @Override
  public Scales scales() {
    return scales;
  }

  @Override
  public int rowAt(int place) {
    return numbering.row(scales.order().rowAt[place]);
  }

  @Override
  public SweepVector input(int width) {
    return vector;
  }

  @Override
  public SweepVector solve(int width) {
    factors.lower().solve(vector, vector);
    if (cholesky) {
      factors.lower().solveTransposed(vector);
    } else {
      factors.upper().solve(vector, vector);
    }
    return vector;
  }

  @Override
  public void close() {
    factors.close();
  }
}
