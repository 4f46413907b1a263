package org.sparsetune.internal.precond.saddle;

import static org.sparsetune.internal.precond.saddle.SaddleTuning.TUNING;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Triplets;

/**
 * Constraints that hold or tie a few of a structure's unknowns. Without them A may be singular, so
 * multigrid is built for A + G W B, with springs W about as stiff as the unknowns that they join
 * (the augmented Lagrangian of Golub and Greif, 2003).
 */
final class Multipliers {
  /** A longer constraint, such as a mean, gives its spring only a sample of its terms. */
  private static final int MAX_TERMS = 64;

  private Multipliers() {}

  /** Returns whether they are few or touch few unknowns. A flow's pressures do neither. */
  static boolean arePresent(SaddleParts parts) {
    CsrView g = parts.g.view();
    long touched = IntStream.range(0, parts.g.rows()).filter(i -> g.rowLength(i) > 0).count();
    return parts.b.nonzeros() > 0
        && Arrays.stream(RowValues.diagonal(parts.c, 1)).allMatch(entry -> entry == 0)
        && (2 * touched < parts.g.rows() || parts.b.rows() <= MAX_TERMS)
        && parts.isTSparse();
  }

  /** Returns A + G W B, for the caller to close. */
  static Csr stiffened(SaddleParts parts) {
    try (Triplets springs = new Triplets(parts.b.rows(), parts.b.cols())) {
      for (int row = 0; row < parts.b.rows(); row++) {
        addSpring(parts, row, springs);
      }
      try (Csr roots = springs.build(false, parts.threads);
          Csr transposed = Transpose.of(roots, parts.threads);
          Csr product = Product.of(transposed, roots, parts.threads)) {
        double factor = Math.copySign(TUNING.stiffening(), parts.inverseOfD[0]);
        return Sum.of(parts.a, factor, product, parts.threads);
      }
    }
  }

  /** Adds a row of B, scaled so that its square is as stiff as A's diagonal. */
  private static void addSpring(SaddleParts parts, int row, Triplets springs) {
    CsrView b = parts.b.view();
    int length = b.rowLength(row);
    long[] terms = new long[Math.min(length, MAX_TERMS)];
    Arrays.setAll(terms, k -> b.rowStart(row) + (long) k * length / terms.length);
    double flexibility = 0;
    for (long k : terms) {
      flexibility += b.value(k) * b.value(k) * Math.abs(parts.inverseOfD[b.column(k)]);
    }
    for (int k = 0; k < terms.length && flexibility > 0; k++) {
      springs.add(row, b.column(terms[k]), b.value(terms[k]) / Math.sqrt(flexibility));
    }
  }
}
