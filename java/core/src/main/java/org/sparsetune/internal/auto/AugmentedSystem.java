package org.sparsetune.internal.auto;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.AugmentedSolve;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Triplets;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * A least-squares problem as a symmetric system that the direct solver can factorise (Björck,
 * 1967):
 *
 * <pre>
 *   tall:  [ I   A  ] [r]   [b]      wide:  [ I   Aᵀ ] [x]   [guess]
 *          [ Aᵀ  -λ²] [x] = [0]             [ A   -λ²] [y] = [  b  ]
 * </pre>
 *
 * Its rows are brought to one size by powers of two, so that the direct solver takes heavily
 * weighted equations as constraints.
 */
final class AugmentedSystem implements AutoCloseable {
  /** A fit takes about so many, for its refinement and its probes. */
  private static final int SUBSTITUTIONS = 20;

  private static final double SHIFT = 1e-13;

  final double damping;

  private final Resources resources;
  private final TunedOperator a;
  private final TunedOperator matrix;
  private final DirectOption direct;
  private final boolean isTall;

  /** What each row of A, or for a wide one each column, is multiplied by. */
  private final double[] shares;

  private @Nullable ApproximateInverse factors;
  private @Nullable AugmentedSolve solve;

  AugmentedSystem(TunedOperator a, double damping, Resources resources) {
    this.a = a;
    this.resources = resources;
    this.damping = damping;
    isTall = a.rows() >= a.cols();
    shares = new double[Math.max(a.rows(), a.cols())];
    int order = Math.addExact(a.rows(), a.cols());
    try (Csr given = a.shareMatrix();
        Csr tall = isTall ? given.share() : Transpose.of(given, resources.threads());
        Triplets entries = new Triplets(order, order)) {
      CsrCells cells = new CsrCells(tall);
      RowValues.norms(cells, null, shares, resources.threads());
      double unit = typical(shares);
      Arrays.setAll(
          shares, i -> 1 / (isTall && shares[i] > 0 ? Vectors.powerOfTwoNear(shares[i]) : unit));
      for (int row = 0; row < shares.length; row++) {
        addRow(cells, row, unit, entries);
      }
      for (int row = shares.length; row < order && damping > 0; row++) {
        entries.add(row, row, -(damping / unit) * (damping / unit));
      }
      try (Csr built = entries.build(false, resources.threads())) {
        matrix = TunedOperator.onDemand(built, Settings.of(resources, 1));
        direct = new DirectOption(matrix, RowSample.of(built), resources);
      }
    }
  }

  /** Returns a power of two near the geometric mean of the norms that are not zero. */
  private static double typical(double[] norms) {
    double exponent =
        Arrays.stream(norms).filter(norm -> norm > 0).map(Math::getExponent).average().orElse(0);
    return Vectors.powerOfTwoNear(Math.scalb(1.0, (int) exponent));
  }

  private void addRow(CsrCells tall, int row, double unit, Triplets entries) {
    entries.add(row, row, (shares[row] * unit) * (shares[row] * unit));
    for (long k = tall.rowStart(row); k < tall.rowEnd(row); k++) {
      entries.add(row, shares.length + tall.column(k), shares[row] * tall.value(k));
      entries.add(shares.length + tall.column(k), row, shares[row] * tall.value(k));
    }
  }

  /** Returns whether it solves a fit with less than some other work. */
  boolean beats(double otherWork) {
    return factors != null ? solve != null : direct.beats(otherWork, SUBSTITUTIONS, matrix);
  }

  /** Sets x and returns the verdict, or returns null and leaves x if it is in any doubt. */
  @Nullable Verdict solve(double[] b, double[] guess, double[] x, Controls controls) {
    Vectors vectors = new Vectors(a.threads());
    if (Verdict.isTrivial(vectors.norm(b)) || controls.maxIterations() == 0) {
      return null;
    }
    double[] f = new double[matrix.rows()];
    double[] z = new double[f.length];
    int xAt = isTall ? shares.length : 0;
    for (int i = 0; i < b.length; i++) {
      f[isTall ? i : shares.length + i] = shares[isTall ? i : 0] * b[i];
    }
    System.arraycopy(guess, 0, isTall ? z : f, xAt, damping > 0 ? 0 : x.length);
    double error;
    try {
      AugmentedSolve ready = factors == null ? factorise() : solve;
      error = ready == null ? Double.POSITIVE_INFINITY : ready.solve(f, z);
    } catch (CancellationException e) {
      dropFactors();
      return null; // LSQR sees the interrupt too
    }
    if (!(error <= controls.errorBound())) {
      return null;
    }
    System.arraycopy(z, xAt, x, 0, x.length);
    double[] r = new double[b.length];
    a.apply(x, r);
    double residual = vectors.subtractFrom(b, r) / vectors.norm(b);
    String note = residual > controls.tolerance() ? Verdict.IS_FIT : "";
    return new Verdict(Status.CONVERGED, 1, residual, note, error, Verdict.Remedy.NONE);
  }

  /** Columns within about 1e-7 of parallel spoil the factors. A shift mends that, at some cost. */
  private @Nullable AugmentedSolve factorise() {
    try (Csr exact = matrix.shareMatrix()) {
      use(direct.step.preconditioner().build(matrix), exact);
      if (solve == null && factors instanceof CompleteFactors) {
        dropFactors();
        try (Csr shifted = shifted(exact)) {
          use(CompleteFactors.of(shifted, resources, Double.POSITIVE_INFINITY), exact);
        }
      }
    }
    return solve;
  }

  private void use(@Nullable ApproximateInverse made, Csr exact) {
    factors = made;
    if (made instanceof CompleteFactors complete) {
      AugmentedSolve tried =
          new AugmentedSolve(exact, complete.factors(), shares.length, isTall, resources.threads());
      solve = tried.isReliable() ? tried : null;
    }
  }

  /** Takes a share of the normal equations' diagonal from the second block's. */
  private Csr shifted(Csr exact) {
    double[] diagonal = RowValues.diagonal(exact, resources.threads());
    CsrView rows = exact.view();
    try (Triplets normal = new Triplets(exact.rows(), exact.rows())) {
      for (int row = shares.length; row < exact.rows(); row++) {
        double sum = 0;
        for (long k = rows.rowStart(row); k < rows.rowStart(row + 1); k++) {
          sum +=
              rows.column(k) == row ? 0 : rows.value(k) * rows.value(k) / diagonal[rows.column(k)];
        }
        normal.add(row, row, sum);
      }
      try (Csr shift = normal.build(false, 1)) {
        return Sum.of(exact, -SHIFT, shift, resources.threads());
      }
    }
  }

  private void dropFactors() {
    if (factors != null) {
      factors.close();
    }
    factors = null;
    solve = null;
  }

  @Override
  public void close() {
    dropFactors();
    direct.close();
    matrix.close();
  }
}
