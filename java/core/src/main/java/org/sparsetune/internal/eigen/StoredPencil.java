package org.sparsetune.internal.eigen;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.ArrayInput;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.precond.FactorEstimate;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The entries of A and M in the caller's units, and the one analysis that all their factors share.
 */
final class StoredPencil implements AutoCloseable {
  final Csr matrix;

  /** The identity, if no mass was given. */
  final Csr mass;

  /** What the scaled problem multiplies each of them by. */
  final double matrixFactor;

  final double massFactor;
  final Resources resources;
  private final TunedOperator operator;
  private @Nullable FactorEstimate estimate;
  private @Nullable ShiftedFactors factors;

  /** Shares the entries of both operators. */
  StoredPencil(
      TunedOperator a,
      double matrixFactor,
      @Nullable TunedOperator m,
      double massFactor,
      Resources resources) {
    this.matrixFactor = matrixFactor;
    this.massFactor = massFactor;
    this.resources = resources;
    operator = a;
    mass = m == null ? identity(a.rows(), resources) : m.shareMatrix();
    matrix = a.shareMatrix();
  }

  private static Csr identity(int rows, Resources resources) {
    int[] indices = Ints.ascending(rows + 1);
    double[] ones = new double[rows];
    Arrays.fill(ones, 1);
    return ArrayInput.copy(rows, rows, indices, indices, ones, resources.threads());
  }

  /** Returns A - σ M, for a shift of the scaled problem. */
  Csr shifted(double shift) {
    return Sum.of(matrix, -shift * (massFactor / matrixFactor), mass, resources.threads());
  }

  /** Returns whether a direct solver can take so many entries. */
  boolean canBeFactorised() {
    return matrix.nonzeros() + mass.nonzeros() <= Pattern.MAX_DIMENSION;
  }

  /** Returns the factors, which are ordered but not yet made, for a shift that comes next. */
  ShiftedFactors factorsFor(double shift) {
    if (!canBeFactorised()) {
      throw new IllegalArgumentException(
          "this search needs factors, but the matrices have more than 2^31 entries");
    }
    if (factors == null || (!factors.hasFactorised() && factors.shift() != shift)) {
      factors = new ShiftedFactors(this, shift);
    }
    return factors;
  }

  /** Returns a guess at the size of the factors, which takes no ordering. */
  FactorEstimate estimate() {
    if (estimate == null) {
      estimate =
          FactorEstimate.of(matrix, RowSample.of(matrix).blockSize(), Double.POSITIVE_INFINITY);
    }
    return estimate;
  }

  double[] diagonal() {
    return operator.diagonal();
  }

  void dropFactors() {
    if (factors != null) {
      factors.close();
      factors = null;
    }
  }

  /** Returns whether the scaled A has the diagonal of a semidefinite matrix. */
  boolean mayBeSemidefinite(ProbedMatrix probed) {
    double[] diagonal = diagonal();
    for (int row = 0; row < diagonal.length; row++) {
      if (probed.rowNorms[row] > 0 && Math.signum(matrixFactor) * diagonal[row] <= 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns the least size of an entry of A, if no diagonal entry is outweighed by its row, as in a
   * graph's Laplacian; or else 0.
   */
  double weakestLink() {
    double weakest = Double.POSITIVE_INFINITY;
    RowPanel panel = new RowPanel();
    for (int from = 0; from < matrix.rows() && weakest > 0; ) {
      from = panel.read(matrix, from, matrix.rows());
      for (int i = 0; i < panel.rows; i++) {
        weakest = Math.min(weakest, weakestLink(panel, i));
      }
    }
    return weakest;
  }

  private static double weakestLink(RowPanel panel, int i) {
    double weakest = Double.POSITIVE_INFINITY;
    double excess = 0;
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      double size = Math.abs(panel.values[k]);
      excess += panel.columns[k] == panel.first + i ? (1 + 1e-6) * panel.values[k] : -size;
      weakest = size > 0 && size < weakest ? size : weakest;
    }
    return excess < 0 ? 0 : weakest;
  }

  @Override
  public void close() {
    dropFactors();
    matrix.close();
    mass.close();
  }
}
