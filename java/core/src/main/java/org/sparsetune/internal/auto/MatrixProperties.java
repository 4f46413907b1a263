package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.precond.saddle.SaddleSplit;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * What the choice of a method for a square matrix depends on.
 *
 * @param isSymmetric whether a sample of the rows is, or once that {@code isConfirmed} all of them
 * @param hasOneSign whether all diagonal entries have the same sign
 * @param isDiffusive whether it looks like plain diffusion, which multigrid solves best
 * @param isSaddle whether it has zeros or the other sign on up to half of the diagonal
 */
record MatrixProperties(
    boolean isSymmetric,
    boolean isConfirmed,
    boolean hasOneSign,
    boolean isSaddle,
    boolean isDiffusive,
    RowSample sample,
    NearNullVectors modes) {
  /** Where rows are coupled less than this, Jacobi is done before multigrid would be built. */
  private static final double WEAK_COUPLING = 0.8;

  private static final int SAMPLES = 255;

  // By how many times its diagonal entry a row of diffusion outweighs that entry, in the mean.
  private static final double MAX_EXCESS = 0.45;
  private static final double MAX_EXCESS_WITH_CONVECTION = 1;

  /** Takes the near-null vectors that the caller gave, if any. */
  static MatrixProperties of(TunedOperator matrix, @Nullable NearNullVectors given) {
    try (Csr a = matrix.shareMatrix()) {
      RowSample sample = RowSample.of(a);
      double[] diagonal = matrix.diagonal();
      boolean hasOneSign = hasOneSign(a, diagonal);
      boolean looksSymmetric = sample.skew() <= Math.sqrt(SymmetryProbe.ROUNDING);
      return new MatrixProperties(
          looksSymmetric,
          !looksSymmetric,
          hasOneSign,
          !hasOneSign && new SaddleSplit(diagonal).isPlausible(),
          hasOneSign && isDiffusive(a, diagonal, sample),
          sample,
          given == null ? NearNullVectors.translations(a.rows(), sample.blockSize()) : given);
    }
  }

  /** Tests the symmetry of the whole matrix, which only iteration needs to know. */
  MatrixProperties confirmed(TunedOperator matrix) {
    boolean holds = isSymmetric && matrix.withMatrix(a -> SymmetryProbe.holds(a, matrix.threads()));
    return new MatrixProperties(holds, true, hasOneSign, isSaddle, isDiffusive, sample, modes);
  }

  /** Returns whether iteration has the same prospects on another matrix. */
  boolean isLike(MatrixProperties other) {
    return sample.isConvective() == other.sample.isConvective()
        && hasOneSign == other.hasOneSign
        && isSaddle == other.isSaddle
        && isDiffusive == other.isDiffusive
        && isDiagonallyDominant() == other.isDiagonallyDominant();
  }

  boolean isDiagonallyDominant() {
    return hasOneSign && sample.coupling() < WEAK_COUPLING;
  }

  private static boolean isDiffusive(Csr matrix, double[] diagonal, RowSample sample) {
    CsrView a = matrix.view();
    int samples = Math.min(SAMPLES, matrix.rows());
    double excess = 0;
    int sources = 0;
    for (int i = 0; i < samples; i++) {
      int row = (int) ((2L * i + 1) * matrix.rows() / (2L * samples));
      double size = 0;
      double sum = 0;
      for (long k = a.rowStart(row); k < a.rowStart(row + 1) && diagonal[row] != 0; k++) {
        size += Math.abs(a.value(k) / diagonal[row]);
        sum += a.value(k) / diagonal[row];
      }
      excess += Math.max(0, size - 2);
      sources += sum < -SymmetryProbe.ROUNDING * size ? 1 : 0;
    }
    return excess <= (sample.isConvective() ? MAX_EXCESS_WITH_CONVECTION : MAX_EXCESS) * samples
        && sources <= samples / 10;
  }

  /** An empty row, such as a graph's isolated vertex has, counts as either sign. */
  private static boolean hasOneSign(Csr a, double[] diagonal) {
    boolean positive = true;
    boolean negative = true;
    for (int row = 0; row < diagonal.length; row++) {
      boolean isEmpty =
          diagonal[row] == 0 && a.view().rowLength(row) <= (a.view().find(row, row) < 0 ? 0 : 1);
      positive &= isEmpty || diagonal[row] > 0;
      negative &= isEmpty || diagonal[row] < 0;
    }
    return positive || negative;
  }

  String describe() {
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
