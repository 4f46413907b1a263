package org.sparsetune.internal.direct;

import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Tells which symmetry a matrix's present values have, within rounding. Each question throws {@link
 * IllegalArgumentException} if a value is not finite.
 */
final class SymmetryCheck {
  /** Assembly in another order leaves this much between an entry and its mirror image. */
  private static final double ASSEMBLY_ROUNDING = 8 * Math.ulp(1.0);

  private final SquareMatrix whole;
  private final Partition ranges;

  /** For the real part, and for any imaginary one without and with a change of sign. */
  private final Mirror[] mirrors;

  SymmetryCheck(SquareMatrix a, int threads) {
    whole = a;
    ranges = a.part(0).ranges(threads);
    Mirror real = new Mirror(0, 1);
    mirrors =
        a.planes() == 1
            ? new Mirror[] {real, real, real}
            : new Mirror[] {real, new Mirror(1, 1), new Mirror(1, -1)};
  }

  void noteNewValues() {
    for (Mirror mirror : mirrors) {
      mirror.isChecked = false;
    }
  }

  boolean isSymmetric() {
    boolean isRealSymmetric = mirrors[0].holds();
    return mirrors[1].holds() && isRealSymmetric;
  }

  /** Returns whether the matrix is real and symmetric, or Hermitian. */
  boolean isSelfAdjoint() {
    boolean isRealSymmetric = mirrors[0].holds();
    return mirrors[2].holds() && isRealSymmetric;
  }

  /** Returns whether one triangle tells the other. */
  boolean isMirrored() {
    return isSelfAdjoint() || isSymmetric();
  }

  /** Returns what its fronts hold. Complex ones are always doubles. */
  EntryType entryType(Precision precision) {
    if (whole.planes() == 1) {
      return precision == Precision.FLOAT ? EntryType.FLOAT : EntryType.DOUBLE;
    }
    return isSelfAdjoint() ? EntryType.HERMITIAN : EntryType.COMPLEX;
  }

  /** Tests whether one part equals its transpose times a sign. */
  private final class Mirror {
    private final SparseRows a;
    private final int sign;
    private boolean isChecked;
    private boolean isRefuted;

    /** The row that refuted the last values, or any other. */
    private int suspect;

    Mirror(int plane, int sign) {
      a = whole.part(plane);
      this.sign = sign;
      suspect = a.rows() / 2;
    }

    boolean holds() {
      if (!isChecked && a.rows() > 0) {
        // A complex matrix finds its sizes here, and not in the threads that read them.
        SparseRows sizes = whole.sizes();
        requireFinite();
        int refuting =
            new Symmetry(a, sign, ASSEMBLY_ROUNDING, k -> Math.abs(sizes.value(k)))
                .refutingRow(ranges, suspect);
        isRefuted = refuting >= 0;
        suspect = isRefuted ? refuting : suspect;
        isChecked = true;
      }
      return !isRefuted;
    }

    private void requireFinite() {
      ranges.run(
          (from, to, _) -> {
            if (!Double.isFinite(Vectors.largest(a.value(), a.start()[from], a.start()[to]))) {
              throw firstNotFinite();
            }
          });
    }

    private IllegalArgumentException firstNotFinite() {
      int k = 0;
      while (Double.isFinite(a.value(k))) {
        k++;
      }
      int row = Partition.firstReaching(k + 1L, 0, a.rows(), i -> a.rowStart(i + 1));
      return new IllegalArgumentException(
          "the matrix has %s in row %d, column %d".formatted(a.value(k), row, a.column(k)));
    }
  }
}
