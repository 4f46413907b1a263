package org.sparsetune.internal.eigen;

import java.util.stream.IntStream;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.algebra.SymmetryHash;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.TunedOperator;

/** Refuses a matrix or a mass that an eigenproblem cannot have. Errors name the caller's rows. */
final class MatrixChecks {
  /** Probes that differ by more than this send for a look at each entry. */
  private static final double SUSPICIOUS = 1e-12;

  private MatrixChecks() {}

  /** Takes the caller's operator, and the probes of it in any numbering. */
  static void requireSymmetric(String name, Operator given, ProbedMatrix probed, int parts) {

    if (!probed.isFinite()
        || probed.asymmetry > SUSPICIOUS
        || (probed.isBadlyScaled() && !isExactlySymmetric(given))) {
      requireNoFlaw(name, given, parts);
    }
    if (!probed.isFinite()) {
      throw notFinite(name, given);
    }
    if (probed.asymmetry > ProbedMatrix.MAX_ASYMMETRY) {
      throw new IllegalArgumentException(
          name + " is not symmetric: x' A y differs from y' A x for random vectors");
    }
  }

  /** Heavy rows hide light ones from the probes. This test is far quicker than finding a flaw. */
  private static boolean isExactlySymmetric(Operator given) {
    return given instanceof TunedOperator stored
        && stored.withMatrix(a -> SymmetryHash.holds(a, stored.threads()));
  }

  private static void requireNoFlaw(String name, Operator given, int parts) {
    if (given instanceof TunedOperator stored) {
      try (Csr a = stored.shareMatrix()) {
        EntryFlaw flaw = EntryFlaw.find(a, 1, false);
        if (flaw != null) {
          throw new IllegalArgumentException(
              parts == 1 ? flaw.describe(name) : describeComplex(name, flaw));
        }
      }
    }
  }

  /** Takes a flaw of the real form. */
  private static String describeComplex(String name, EntryFlaw flaw) {
    return (flaw.kind() == EntryFlaw.Kind.NOT_FINITE
            ? "in %s, the entry in row %d and column %d, counted from 0, is not finite"
            : "%s is not Hermitian: the entry in row %d and column %d, counted from 0, is not the conjugate of its mirror image")
        .formatted(name, flaw.row() / 2, flaw.column() / 2);
  }

  /** Names the first row whose product with zeros is not zero. */
  static IllegalArgumentException notFinite(String name, Operator given) {
    double[] product = new double[given.rows()];
    given.apply(new double[given.cols()], product);
    return new IllegalArgumentException(
        IntStream.range(0, product.length)
            .filter(row -> product[row] != 0)
            .mapToObj(
                row ->
                    "row %d of %s, counted from 0, holds a NaN or an infinity".formatted(row, name))
            .findFirst()
            .orElse("a product with %s is not finite".formatted(name)));
  }

  /** Takes the number of negative pivots of a stiffness that is not positive definite. */
  static IllegalArgumentException unstable(int negative) {
    return new IllegalArgumentException(
        "buckling needs a positive definite stiffness, but this one "
            + (negative > 0
                ? "has %d negative eigenvalues".formatted(negative)
                : "is singular; hold the structure so that it cannot move freely"));
  }

  static IllegalArgumentException tooFewValues(Problem problem, int found) {
    return new IllegalArgumentException(
        (problem.isBuckling()
                ? "%d load factors were asked for, but the geometric stiffness gives only %d; it must be positive where the load compresses"
                : "%d values were asked for, but the mass is singular, and at most %d are finite")
            .formatted(problem.wanted() / problem.parts(), found / problem.parts()));
  }

  /** Says that A - σ M is singular for every σ, and names a row in the search's own numbering. */
  static final class SingularPencil extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int row;

    SingularPencil(int row) {
      this.row = row;
    }

    IllegalArgumentException inCallersTerms(int givenRow) {
      return new IllegalArgumentException(
          "unknown %d, counted from 0, can move with neither stiffness nor mass, so every number is an eigenvalue; hold it or leave it out"
              .formatted(givenRow));
    }
  }
}
