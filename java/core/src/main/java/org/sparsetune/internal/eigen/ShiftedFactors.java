package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.front.FrontPlan;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Complete factors of the scaled A - σ M for one shift σ after another, on one analysis. By
 * Sylvester's law of inertia, their negative pivots count the eigenvalues below σ.
 */
final class ShiftedFactors implements Operator {
  private final Resources resources;
  private final boolean isBuckling;

  /** The values of A and of M on the pattern of their sum. */
  private final double[] matrix;

  private final double[] mass;
  private final SparseRows shifted;
  private final FrontPlan plan;
  private @Nullable FrontalFactors factors;
  private double shift;

  /** Orders the matrices at the first shift, which must also be the first that is factorised. */
  ShiftedFactors(Problem problem, StoredPencil pencil, double first) {
    resources = pencil.resources();
    isBuckling = problem.isBuckling();
    try (Csr onlyA = Sum.of(pencil.matrix(), 0, pencil.mass(), resources.threads());
        Csr onlyM = Sum.of(pencil.mass(), 0, onlyA, resources.threads())) {
      shifted = SparseRows.of(onlyA);
      matrix = shifted.value().clone();
      mass = new double[matrix.length];
      onlyM.view().readValues(0, mass, 0, mass.length);
    }
    Vectors vectors = new Vectors(resources.threads());
    vectors.scale(problem.matrix().factor(), matrix, matrix);
    vectors.scale(problem.massFactor(), mass, mass);
    setValues(first);
    plan = plan(shifted, resources);
  }

  /** Orders a matrix that is taken to be symmetric, whatever rounding its mirror images have. */
  static FrontPlan plan(SparseRows a, Resources resources) {
    return new FrontPlan(a, true, new FrontPlan.Terms(null, true), resources.threads());
  }

  static FrontalFactors of(FrontPlan plan, Resources resources) {
    return new FrontalFactors(plan, resources.choice().kernels(), _ -> {});
  }

  private void setValues(double sigma) {
    shift = sigma;
    System.arraycopy(mass, 0, shifted.value(), 0, mass.length);
    new Vectors(resources.threads()).combine(1, matrix, -sigma, shifted.value());
  }

  double shift() {
    return shift;
  }

  double flops() {
    return plan.flops();
  }

  long bytes() {
    return plan.bytes();
  }

  /**
   * Factorises at a shift.
   *
   * @return false if the shift is an eigenvalue within rounding, so that the count says nothing
   * @throws OutOfMemoryError with the factors' size, if they do not fit
   */
  boolean moveTo(double sigma) {
    setValues(sigma);
    if (factors == null) {
      factors = of(plan, resources);
    }
    factors.factorise(shifted.value());
    return factors.zeroPivots() == 0;
  }

  /**
   * Returns the number of eigenvalues below the shift, less a constant. In buckling, the negative
   * pivots are the values between zero and the shift.
   */
  int count() {
    int negative = requireNonNull(factors).negativePivots();
    return isBuckling && shift < 0 ? -negative : negative;
  }

  /** Returns unknowns that are free to move, if the last shift was singular. */
  int[] freeUnknowns() {
    return requireNonNull(factors).freeUnknowns();
  }

  /**
   * Returns w for which the sum of w[i] x[i]² bounds that of the terms |a[i][j] x[i] x[j]|, in any
   * units of the unknowns.
   */
  double[] termWeights(boolean ofMass) {
    double[] scales = requireNonNull(factors).rowScales();
    double[] weights = new double[rows()];
    for (int row = 0; row < weights.length; row++) {
      weights[row] = scaledSum(row, ofMass ? mass : matrix, scales) / scales[row];
    }
    return weights;
  }

  private double scaledSum(int row, double[] values, double[] scales) {
    int[] columns = shifted.column();
    double sum = 0;
    for (int k = shifted.start()[row], end = shifted.start()[row + 1]; k < end; k++) {
      sum += Math.abs(values[k]) * scales[columns[k]];
    }
    return sum;
  }

  @Override
  public int rows() {
    return shifted.rows();
  }

  @Override
  public int cols() {
    return rows();
  }

  @Override
  public void apply(double[] b, double[] x) {
    apply(new double[][] {b}, new double[][] {x});
  }

  @Override
  public void apply(double[][] b, double[][] x) {
    requireNonNull(factors).solve(b, x, /* transposed= */ false);
  }

  @Override
  public void close() {
    if (factors != null) {
      factors.close();
    }
  }
}
