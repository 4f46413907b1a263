package org.sparsetune.internal.direct;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.direct.kernel.EntryType;

/**
 * Tells which symmetry a matrix's present values have, within rounding. Each question throws {@link
 * IllegalArgumentException} if a value is not finite.
 */
final class SymmetryCheck {
  private final ValueCheck real;
  private final @Nullable ValueCheck imaginary;
  private final @Nullable ValueCheck skewImaginary;

  SymmetryCheck(SquareMatrix a, int threads) {
    real = new ValueCheck(a, 0, 1, threads);
    imaginary = a.planes() == 1 ? null : new ValueCheck(a, 1, 1, threads);
    skewImaginary = a.planes() == 1 ? null : new ValueCheck(a, 1, -1, threads);
  }

  void noteNewValues() {
    real.noteNewValues();
    if (imaginary != null && skewImaginary != null) {
      imaginary.noteNewValues();
      skewImaginary.noteNewValues();
    }
  }

  boolean isSymmetric() {
    return holds(imaginary);
  }

  /** Returns whether the matrix is real and symmetric, or Hermitian. */
  boolean isSelfAdjoint() {
    return holds(skewImaginary);
  }

  private boolean holds(@Nullable ValueCheck ofImaginary) {
    boolean isRealSymmetric = real.isSymmetric();
    return (ofImaginary == null || ofImaginary.isSymmetric()) && isRealSymmetric;
  }

  /** Returns whether one triangle tells the other. */
  boolean isMirrored() {
    return isSelfAdjoint() || isSymmetric();
  }

  /** Returns what its fronts hold. Complex ones are always doubles. */
  EntryType entryType(Precision precision) {
    if (imaginary == null) {
      return precision == Precision.FLOAT ? EntryType.FLOAT : EntryType.DOUBLE;
    }
    return isSelfAdjoint() ? EntryType.HERMITIAN : EntryType.COMPLEX;
  }
}
