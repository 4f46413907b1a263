package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

/**
 * ILU(0) and IC(0) (Meijerink and van der Vorst, 1977): Gaussian elimination that drops whatever
 * falls outside the pattern, so that (L U)[i][j] = a[i][j] on it. For each row i, and each k &lt; i
 * in it,
 *
 * <pre>
 *   l[i][k] = a[i][k] / u[k][k]     a[i][j] = a[i][j] - l[i][k] u[k][j]   for j &gt; k
 * </pre>
 *
 * L has a unit diagonal. For a symmetric matrix U = D Lᵀ, so with positive pivots this is also
 * incomplete Cholesky. If one is not positive, the diagonal is enlarged (Manteuffel, 1980).
 */
final class IncompleteFactors implements Preconditioner {
  private static final double FIRST_SHIFT = 1e-3;

  /** A diagonal enlarged by this much outweighs any row of a positive definite matrix. */
  private static final double LAST_SHIFT = 1e10;

  /** A pivot that keeps less than this share of its diagonal entry is mostly rounding. */
  private static final double LEAST_PIVOT = 1e-12;

  private final FactorPattern pattern;
  private final boolean cholesky;
  private final double[] values;
  private final double[] inversePivot;
  private final @Nullable BadPivot badPivot;
  private double shift;
  private int replacedPivots;

  /** Takes the values over, and factorises them in place. */
  private IncompleteFactors(FactorPattern pattern, double[] values, boolean cholesky) {
    this.pattern = pattern;
    this.values = values;
    this.cholesky = cholesky;
    inversePivot = new double[pattern.rows];
    badPivot = cholesky ? factoriseWithShift() : factorise();
  }

  static Preconditioner lu(CsrMatrix matrix) {
    return of(matrix, /* cholesky= */ false);
  }

  static Preconditioner cholesky(CsrMatrix matrix) {
    return of(matrix, /* cholesky= */ true);
  }

  private static Preconditioner of(CsrMatrix matrix, boolean cholesky) {
    FactorPattern pattern = new FactorPattern(matrix);
    return new IncompleteFactors(pattern, requireNonNull(pattern.valuesOf(matrix)), cholesky);
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    try (CsrMatrix matrix = plan.matrix()) {
      double[] next = pattern.valuesOf(matrix);
      return next == null ? of(matrix, cholesky) : new IncompleteFactors(pattern, next, cholesky);
    }
  }

  private double pivot(int row) {
    return values[pattern.diagonal[row]];
  }

  private @Nullable BadPivot factoriseWithShift() {
    for (int row = 0; row < pattern.rows; row++) {
      if (!(pivot(row) > 0)) {
        return BadPivot.at(row, "IC(0): the diagonal entry", pivot(row), true);
      }
    }
    double[] original = values.clone();
    BadPivot failed = factorise();
    while (failed != null && shift <= LAST_SHIFT) {
      shift = Math.max(FIRST_SHIFT, 4 * shift);
      System.arraycopy(original, 0, values, 0, values.length);
      failed = factorise();
    }
    return failed;
  }

  /** Returns the first pivot that fails, if any does. */
  private @Nullable BadPivot factorise() {
    int[] placeInRow = new int[pattern.rows];
    Arrays.fill(placeInRow, -1);
    for (int row = 0; row < pattern.rows; row++) {
      int from = pattern.rowPtr[row];
      int to = pattern.rowPtr[row + 1];
      int diagonal = pattern.diagonal[row];
      values[diagonal] *= 1 + shift;
      double before = pivot(row);
      double largest = 0;
      for (int k = from; k < to; k++) {
        placeInRow[pattern.colIdx[k]] = k;
        largest = Math.max(largest, Math.abs(values[k]));
      }
      for (int k = from; k < diagonal; k++) {
        eliminate(k, to, placeInRow);
      }
      if (!cholesky && Math.abs(pivot(row)) <= LEAST_PIVOT * Math.abs(before)) {
        values[diagonal] = Math.copySign(largest, before);
        replacedPivots++;
      }
      inversePivot[row] = 1 / pivot(row);
      if ((cholesky && !(pivot(row) > LEAST_PIVOT * before))
          || !Double.isFinite(inversePivot[row] * pivot(row))) {
        return BadPivot.at(row, name() + ": the pivot", pivot(row), cholesky);
      }
    }
    return null;
  }

  /** Subtracts from the entries after k a multiple of the row that entry k's column names. */
  private void eliminate(int k, int rowEnd, int[] placeInRow) {
    int[] colIdx = pattern.colIdx;
    int upper = colIdx[k];
    values[k] *= inversePivot[upper];
    int from = pattern.diagonal[upper] + 1;
    int to = pattern.rowPtr[upper + 1];
    // Walking one dense row for every other row would take quadratic time.
    if ((to - from) / 8 > rowEnd - k) {
      for (int own = k + 1; own < rowEnd; own++) {
        int other = Arrays.binarySearch(colIdx, from, to, colIdx[own]);
        values[own] -= other < 0 ? 0 : values[k] * values[other];
      }
      return;
    }
    for (int other = from; other < to; other++) {
      int own = placeInRow[colIdx[other]];
      if (own > k) {
        values[own] -= values[k] * values[other];
      }
    }
  }

  @Override
  public void apply(double[] r, double[] z) {
    BadPivot.checkAbsent(badPivot);
    Preconditioning.checkLengths(pattern.rows, r, z);
    int[] rowPtr = pattern.rowPtr;
    int[] colIdx = pattern.colIdx;
    int[] diagonal = pattern.diagonal;
    for (int row = 0; row < r.length; row++) {
      double sum = r[row];
      for (int k = rowPtr[row]; k < diagonal[row]; k++) {
        sum -= values[k] * z[colIdx[k]];
      }
      z[row] = sum;
    }
    for (int row = r.length - 1; row >= 0; row--) {
      double sum = z[row];
      for (int k = rowPtr[row + 1] - 1; k > diagonal[row]; k--) {
        sum -= values[k] * z[colIdx[k]];
      }
      z[row] = sum * inversePivot[row];
    }
  }

  @Override
  public boolean isLinear() {
    return true;
  }

  @Override
  public Optional<Outcome> failure() {
    return Optional.ofNullable(badPivot).map(BadPivot::outcome);
  }

  private String name() {
    return cholesky ? "IC(0)" : "ILU(0)";
  }

  @Override
  public String note() {
    if (badPivot != null) {
      return badPivot.note();
    }
    if (shift > 0) {
      return "IC(0) met a pivot that was not positive, and shifted the diagonal by "
          + shift
          + " of itself";
    }
    return replacedPivots == 0
        ? ""
        : "ILU(0) replaced %d of its pivots, which were zero".formatted(replacedPivots);
  }
}
