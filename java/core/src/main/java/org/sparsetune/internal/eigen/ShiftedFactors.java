package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Patterns;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.front.FrontPlan;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Complete factors of the scaled A - σ M for one shift σ after another, on one analysis. By
 * Sylvester's law of inertia, their negative pivots count the eigenvalues below σ. The shift minus
 * infinity stands for M alone.
 */
final class ShiftedFactors implements AutoCloseable {
  /** A substitution takes this many vectors in about twice the time of one. */
  static final int LANES = Trapezoid.STRIP;

  private final Resources resources;

  /** The values of A and of M on the pattern of their sum. */
  private final double[] matrix;

  private final double[] mass;
  private final SparseRows shifted;
  private final FrontPlan plan;
  private @Nullable FrontalFactors factors;
  private double shift;

  /** Orders the matrices at the first shift, which must also be the first that is factorised. */
  ShiftedFactors(StoredPencil pencil, double first) {
    resources = pencil.resources;
    Vectors vectors = new Vectors(resources.threads());
    mass = onUnion(pencil.mass, pencil.matrix).value();
    shifted =
        mass.length == pencil.matrix.nonzeros()
            ? SparseRows.of(pencil.matrix)
            : onUnion(pencil.matrix, pencil.mass);
    matrix = new double[mass.length];
    vectors.scale(pencil.matrixFactor, shifted.value(), matrix);
    vectors.scale(pencil.massFactor, mass, mass);
    setValues(first);
    // Rounding may part the mirror images by more than the direct solver allows.
    plan = new FrontPlan(shifted, true, new FrontPlan.Terms(null, true), resources.threads());
  }

  /** Returns a matrix with zeros where only another has entries. */
  private SparseRows onUnion(Csr own, Csr other) {
    if (Patterns.areEqual(own.pattern(), other.pattern(), resources.threads())) {
      return SparseRows.of(own);
    }
    try (Csr union = Sum.of(own, 0, other, resources.threads())) {
      return SparseRows.of(union);
    }
  }

  private void setValues(double sigma) {
    shift = sigma;
    double ofMatrix = Double.isInfinite(sigma) ? 0 : 1;
    double ofMass = Double.isInfinite(sigma) ? 1 : -sigma;
    double[] values = shifted.value();
    new Passes(resources.threads())
        .forEach(
            values.length,
            (from, to) -> {
              System.arraycopy(mass, from, values, from, to - from);
              Vectors.combine(ofMatrix, matrix, ofMass, values, from, to);
            });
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
      factors = new FrontalFactors(plan, resources.choice().kernels(), _ -> {});
    }
    factors.factorise(shifted.value());
    return factors.zeroPivots() == 0;
  }

  int negativePivots() {
    return requireNonNull(factors).negativePivots();
  }

  /** Returns whether the plan has had its first values, so that any shift may follow. */
  boolean hasFactorised() {
    return factors != null;
  }

  /** Returns unknowns that are free to move, if the last shift was singular. */
  int[] freeUnknowns() {
    return requireNonNull(factors).freeUnknowns();
  }

  /**
   * Returns w for which the sum of (w[i] x[i])² bounds that of the terms |a[i][j] x[i] x[j]|, in
   * any units of the unknowns.
   */
  double[] termWeights(boolean ofMass) {
    double[] scales = requireNonNull(factors).rowScales();
    double[] weights = new double[rows()];
    for (int row = 0; row < weights.length; row++) {
      weights[row] = Math.sqrt(scaledSum(row, ofMass ? mass : matrix, scales) / scales[row]);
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

  int rows() {
    return shifted.rows();
  }

  /** Returns the inverse at whichever shift the factors have, for some blocks. */
  BlockOperator inverse(Blocks blocks) {
    double[][] interleaved = {new double[Math.multiplyExact(rows(), LANES)]};
    double[][] single = {new double[rows()]};
    return (factor, x, y) -> {
      if (x.count() == 1) {
        blocks.toArrays(x, 1, single);
        requireNonNull(factors).solve(single, single, false);
        blocks.fromArrays(factor, single, 1, y);
        return;
      }
      for (int first = 0; first < x.count(); first += LANES) {
        int count = Math.min(LANES, x.count() - first);
        if (count < LANES) {
          Arrays.fill(interleaved[0], 0);
        }
        blocks.toArrays(x.slice(first, count), LANES, interleaved);
        requireNonNull(factors).solveInterleaved(interleaved[0]);
        blocks.fromArrays(factor, interleaved, LANES, y.slice(first, count));
      }
    };
  }

  @Override
  public void close() {
    if (factors != null) {
      factors.close();
    }
  }
}
