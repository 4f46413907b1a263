package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;

/** How each entry above the diagonal follows from its twin below, bit for bit. */
public enum Mirroring {
  NONE,
  EQUAL,
  /** As in a Hermitian matrix, though the diagonal may hold anything. */
  CONJUGATE;

  /** Returns the first of {@link #EQUAL} and {@link #CONJUGATE} that holds. */
  public static Mirroring of(AnyCsr matrix, int threads) {
    if (!SymmetryHash.holds(matrix.real(), threads)) {
      return NONE;
    }
    Csr imaginary = matrix.imaginary();
    if (imaginary == null || SymmetryHash.holds(imaginary, threads)) {
      return EQUAL;
    }
    try (Csr flipped =
        RowValues.map(imaginary, (row, column, value) -> column > row ? -value : value, threads)) {
      return SymmetryHash.holds(flipped, threads) ? CONJUGATE : NONE;
    }
  }
}
