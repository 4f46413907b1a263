package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.auto.AutoTuning.TUNING;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.precond.saddle.SaddleSplit;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * What the choice of a method for a square matrix depends on. Of a Hermitian matrix, whose real
 * form is symmetric, the real part is sampled. Of any other complex one it is the sum of its parts,
 * which a {@link PartwiseInverse} inverts.
 *
 * @param parts how many rows of the real form each of the matrix's own makes
 * @param isSymmetric whether a sample of the rows is, or once that {@link #isConfirmed} all of them
 * @param diagonalToConfirm the diagonal, until the test of the whole matrix has used it
 * @param hasOneSign whether all diagonal entries have the same sign
 * @param isDiffusive whether it looks like plain diffusion, which multigrid solves best
 * @param overlap the mean squared norm of a row, if the matrix is scaled to a diagonal of ones
 * @param given the near-null vectors that the caller gave, which for a saddle point are those of
 *     its primal unknowns
 * @param constraints the rows with a zero or the other sign on the diagonal, if it is a saddle
 *     point
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record MatrixProperties(
    int rows,
    int parts,
    boolean isSymmetric,
    double @Nullable [] diagonalToConfirm,
    boolean hasOneSign,
    int constraints,
    boolean isDiffusive,
    double overlap,
    RowSample sample,
    @Nullable NearNullVectors given) {

  /** Takes the near-null vectors that the caller gave, if any. */
  static MatrixProperties of(TunedOperator matrix, @Nullable NearNullVectors given) {
    try (AnyCsr values = matrix.shareValues()) {
      if (values instanceof ComplexCsr complex
          && !Symmetry.isHermitian(complex, SymmetryProbe.ROUNDING, matrix.threads())) {
        try (Csr sum = ComplexAlgebra.sumOfParts(complex, matrix.threads())) {
          return of(matrix, sum, /* actsAsReal= */ false, given);
        }
      }
      return of(matrix, values.real(), /* actsAsReal= */ true, given);
    }
  }

  private static MatrixProperties of(
      TunedOperator matrix, Csr a, boolean actsAsReal, @Nullable NearNullVectors given) {
    RowSample sample = RowSample.of(a);
    double[] diagonal = RowValues.diagonal(a, matrix.threads());
    boolean hasOneSign = hasOneSign(a, diagonal, matrix.threads());
    boolean looksSymmetric = actsAsReal && sample.skew() <= Math.sqrt(SymmetryProbe.ROUNDING);
    return new MatrixProperties(
        matrix.rows(),
        matrix.parts(),
        looksSymmetric,
        looksSymmetric && matrix.parts() == 1 ? diagonal : null,
        hasOneSign,
        hasOneSign || !actsAsReal ? 0 : matrix.parts() * new SaddleSplit(diagonal).constraints(),
        hasOneSign && sample.isDiffusive(a),
        overlap(a, diagonal),
        sample,
        given);
  }

  boolean isConfirmed() {
    return diagonalToConfirm == null;
  }

  /** Tests the symmetry of the whole matrix, which only iteration needs to know. */
  MatrixProperties confirmed(TunedOperator matrix) {
    double[] diagonal = requireNonNull(diagonalToConfirm);
    boolean holds = matrix.withMatrix(a -> SymmetryProbe.holds(a, diagonal, matrix.threads()));
    return new MatrixProperties(
        rows, parts, holds, null, hasOneSign, constraints, isDiffusive, overlap, sample, given);
  }

  /** Returns whether iteration has the same prospects on another matrix. */
  boolean isLike(MatrixProperties other) {
    if (parts == 2) {
      // A rising frequency changes all of these, and only a change for the better counts.
      return (other.isDiffusive || !isDiffusive)
          && (other.isDiagonallyDominant() || !isDiagonallyDominant());
    }
    return sample.isConvective() == other.sample.isConvective()
        && hasOneSign == other.hasOneSign
        && constraints == other.constraints
        && isDiffusive == other.isDiffusive
        && isDiagonallyDominant() == other.isDiagonallyDominant();
  }

  /** Returns the near-null vectors of the whole matrix. */
  NearNullVectors modes() {
    return given != null && given.fits(rows)
        ? given
        : NearNullVectors.translations(rows, parts * sample.blockSize());
  }

  private static double overlap(Csr matrix, double[] diagonal) {
    CsrView a = matrix.view();
    int[] rows = RowSample.rowsOf(matrix);
    double squares = 0;
    for (int row : rows) {
      for (long k = a.rowStart(row); k < a.rowStart(row + 1); k++) {
        double square = a.value(k) / diagonal[row] * (a.value(k) / diagonal[a.column(k)]);
        squares += square > 0 ? Math.min(1, square) : 0;
      }
    }
    return squares / Math.max(1, rows.length);
  }

  boolean isDiagonallyDominant() {
    return hasOneSign && sample.coupling() < TUNING.weakCoupling();
  }

  /** An empty row, such as a graph's isolated vertex has, counts as either sign. */
  private static boolean hasOneSign(Csr a, double[] diagonal, int threads) {
    Partition ranges = Partition.of(a, threads);
    return ranges.findAny(row -> !hasSign(1, a.view(), row, diagonal[row])) < 0
        || ranges.findAny(row -> !hasSign(-1, a.view(), row, diagonal[row])) < 0;
  }

  private static boolean hasSign(int sign, CsrView a, int row, double diagonal) {
    return sign * diagonal > 0
        || (diagonal == 0 && a.rowLength(row) == (a.find(row, row) < 0 ? 0 : 1));
  }

  String describe() {
    if (parts == 2) {
      return isSymmetric ? "complex and Hermitian" : "complex, and not Hermitian";
    }
    NearNullVectors modes = given != null ? given : modes();
    return (isSymmetric
            ? isConfirmed() ? "symmetric" : "symmetric or nearly so"
            : sample.isConvective() ? "far from symmetric" : "nearly symmetric")
        + (hasOneSign
            ? ", with a diagonal of one sign"
            : ", with zeros or both signs on the diagonal")
        + (isDiagonallyDominant() ? " that outweighs the rest" : "")
        + (modes.isConstant()
            ? ""
            : "; %d unknowns a node and %d near-null vectors"
                .formatted(modes.blockSize(), modes.count()));
  }
}
