package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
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
 * @param isSymmetric whether a sample of the rows is, or once that {@code isConfirmed} all of them
 * @param hasOneSign whether all diagonal entries have the same sign
 * @param isDiffusive whether it looks like plain diffusion, which multigrid solves best
 * @param overlap the mean squared norm of a row, if the matrix is scaled to a diagonal of ones
 * @param given the near-null vectors that the caller gave, which for a saddle point are those of
 *     its primal unknowns
 * @param constraints the rows with a zero or the other sign on the diagonal, if it is a saddle
 *     point
 */
record MatrixProperties(
    int rows,
    int parts,
    boolean isSymmetric,
    boolean isConfirmed,
    boolean hasOneSign,
    int constraints,
    boolean isDiffusive,
    double overlap,
    RowSample sample,
    @Nullable NearNullVectors given) {
  /** Where rows are coupled less than this, Jacobi is done before multigrid would be built. */
  private static final double WEAK_COUPLING = 0.8;

  private static final int POSITIVE = 1;
  private static final int NEGATIVE = 2;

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
        !looksSymmetric,
        hasOneSign,
        hasOneSign || !actsAsReal ? 0 : matrix.parts() * new SaddleSplit(diagonal).constraints(),
        hasOneSign && sample.isDiffusive(a),
        overlap(a, diagonal),
        sample,
        given);
  }

  /** Tests the symmetry of the whole matrix, which only iteration needs to know. */
  MatrixProperties confirmed(TunedOperator matrix) {
    boolean holds = isSymmetric && matrix.withMatrix(a -> SymmetryProbe.holds(a, matrix.threads()));
    return new MatrixProperties(
        rows, parts, holds, true, hasOneSign, constraints, isDiffusive, overlap, sample, given);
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
    return hasOneSign && sample.coupling() < WEAK_COUPLING;
  }

  /** An empty row, such as a graph's isolated vertex has, counts as either sign. */
  private static boolean hasOneSign(Csr a, double[] diagonal, int threads) {
    int[] signs = {0};
    new Passes(threads)
        .forEach(
            diagonal.length,
            (from, to) -> {
              int seen = signs(a.view(), diagonal, from, to);
              synchronized (signs) {
                signs[0] |= seen;
              }
            });
    return signs[0] != (POSITIVE | NEGATIVE);
  }

  private static int signs(CsrView a, double[] diagonal, int from, int to) {
    int seen = 0;
    for (int row = from; row < to; row++) {
      if (diagonal[row] > 0 || diagonal[row] < 0) {
        seen |= diagonal[row] > 0 ? POSITIVE : NEGATIVE;
      } else if (diagonal[row] != 0 || a.rowLength(row) > (a.find(row, row) < 0 ? 0 : 1)) {
        return POSITIVE | NEGATIVE;
      }
    }
    return seen;
  }

  String describe() {
    if (parts == 2) {
      return isSymmetric ? "complex and Hermitian" : "complex, and not Hermitian";
    }
    NearNullVectors modes = given != null ? given : modes();
    return (isSymmetric
            ? isConfirmed ? "symmetric" : "symmetric or nearly so"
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
