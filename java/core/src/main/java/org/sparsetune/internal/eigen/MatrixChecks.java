package org.sparsetune.internal.eigen;

import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.tune.TunedOperator;

/** Refuses a matrix or a mass that an eigenproblem cannot have. Errors name the caller's rows. */
final class MatrixChecks {
  /** Probes that differ by more than this send for a look at each entry. */
  private static final double SUSPICIOUS = 1e-12;

  /** After so many steps of CG, a stored mass is factorised. */
  private static final int STEPS_BEFORE_FACTORS = 200;

  private static final String USE_BUCKLING =
      "; if it is a geometric stiffness, solve for buckling instead";

  private MatrixChecks() {}

  /** Takes the caller's operator, and the probes of it in any numbering. */
  static void requireSymmetric(String name, Operator given, ProbedMatrix probed) {

    if (!probed.isFinite()
        || probed.asymmetry > SUSPICIOUS
        || (probed.isBadlyScaled() && !isExactlySymmetric(given))) {
      requireNoFlaw(name, given, false);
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
        && stored.withMatrix(a -> Symmetry.isExact(a, stored.threads()));
  }

  private static void requireNoFlaw(String name, Operator given, boolean judgesDefiniteness) {
    if (given instanceof TunedOperator stored) {
      try (Csr a = stored.shareMatrix()) {
        EntryFlaw flaw = EntryFlaw.find(a, 1, judgesDefiniteness);
        if (flaw != null) {
          throw new IllegalArgumentException(
              flaw.describe(name) + (judgesDefiniteness ? USE_BUCKLING : ""));
        }
      }
    }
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

  /**
   * A mass's rank.
   *
   * @param status CONVERGED if the mass is semidefinite, and else why that is not known
   */
  record MassRank(int rank, Status status) {}

  /**
   * Throws if a mass is indefinite. CG cannot reduce a random b's part along a negative eigenvector
   * without meeting negative curvature, so its convergence shows that the rows with a mass are
   * definite. Factors decide what CG does not.
   *
   * @param rowNorms the probed ones in the caller's numbering, which stand in for a hidden diagonal
   */
  static MassRank checkMass(Operator mass, double[] rowNorms, Resources resources) {
    double[] diagonal = mass instanceof TunedOperator stored ? stored.diagonal() : rowNorms;
    int rank = 0;
    for (int row = 0; row < diagonal.length; row++) {
      if (diagonal[row] < 0 || (diagonal[row] == 0 && rowNorms[row] > 0)) {
        throw indefinite(
            "the diagonal entry of row %d, counted from 0, is %s%s"
                .formatted(
                    row, diagonal[row], diagonal[row] == 0 ? ", but the row is not empty" : ""));
      }
      rank += diagonal[row] > 0 ? 1 : 0;
    }
    boolean isLumped =
        mass instanceof TunedOperator stored && stored.withMatrix(Csr::nonzeros) == rank;
    Status status = isLumped || rank == 0 ? Status.CONVERGED : solveWith(mass, diagonal, resources);
    if (status == Status.CONVERGED || status == Status.INTERRUPTED) {
      return new MassRank(rank, status);
    }
    if (mass instanceof TunedOperator stored) {
      int unsure = rank;
      return stored.withMatrix(m -> factorise(mass, m, unsure, resources));
    }
    if (status == Status.NOT_POSITIVE_DEFINITE || status == Status.SINGULAR) {
      throw indefinite("x' M x is not positive for some x");
    }
    return new MassRank(rank, Status.ILL_CONDITIONED);
  }

  private static Status solveWith(Operator mass, double[] diagonal, Resources resources) {
    double[] b = new double[diagonal.length];
    double[] pivots = new double[b.length];
    Probes.fill(new Vectors(resources.threads()), 0, b);
    for (int row = 0; row < b.length; row++) {
      b[row] *= Math.sqrt(diagonal[row]);
      pivots[row] = diagonal[row] > 0 ? diagonal[row] : 1;
    }
    int limit =
        mass instanceof TunedOperator ? STEPS_BEFORE_FACTORS : Controls.defaultLimit(b.length);
    try (KrylovSolver cg =
        new KrylovSolver(mass, resources.threads(), Method.conjugateGradient())) {
      cg.setPreconditioner(Jacobi.of(pivots, false));
      // That part is about 1 / √n of b.
      Controls controls =
          new Controls(1e-4 / Math.sqrt(b.length), 0, limit, Controls.Listener.NONE);
      return cg.solve(b, new double[b.length], controls).status();
    }
  }

  /** Finds the rank by Sylvester's law of inertia, or else returns some that was supposed. */
  private static MassRank factorise(Operator mass, Csr entries, int supposed, Resources resources) {
    requireNoFlaw("the mass", mass, true);
    SparseRows m = SparseRows.of(entries);
    try (FrontalFactors factors = ShiftedFactors.of(ShiftedFactors.plan(m, resources), resources)) {
      factors.factorise(m.value());
      if (factors.negativePivots() > 0) {
        throw indefinite("x' M x is negative for some x");
      }
      return new MassRank(m.rows() - factors.zeroPivots(), Status.CONVERGED);
    } catch (OutOfMemoryError e) {
      return new MassRank(supposed, Status.ILL_CONDITIONED);
    } catch (CancellationException e) {
      return new MassRank(supposed, Status.INTERRUPTED);
    }
  }

  private static IllegalArgumentException indefinite(String evidence) {
    return new IllegalArgumentException(
        "the mass is not positive definite or semidefinite: " + evidence + USE_BUCKLING);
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
            .formatted(problem.wanted(), found));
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
