package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.DirectSettings;
import org.sparsetune.internal.direct.DirectSystem;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.tune.TunedOperator;

/** Refuses a matrix or a mass that an eigenproblem cannot have. Errors name the caller's rows. */
final class MatrixChecks {
  /** Probes that differ by more than this send for a look at each entry. */
  private static final double SUSPICIOUS = 1e-12;

  /** After so many steps of CG, a stored mass is factorised. */
  private static final int STEPS_BEFORE_FACTORS = 200;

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
          throw new IllegalArgumentException(flaw.describe(name));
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
   * Throws if a mass is not positive definite. CG cannot reduce a random b's part along a negative
   * eigenvector without meeting negative curvature, so its convergence shows that there is none.
   *
   * @param rowNorms the probed ones in the caller's numbering, which stand in for a hidden diagonal
   *     and are used up
   * @return CONVERGED if the mass is definite, and else why that is not known
   */
  static Status checkMass(Operator mass, double[] rowNorms, Resources resources) {
    double[] diagonal = mass instanceof TunedOperator stored ? stored.diagonal() : rowNorms;
    double[] b = new double[diagonal.length];
    Probes.fill(new Vectors(resources.threads()), 0, b);
    for (int row = 0; row < b.length; row++) {
      if (diagonal[row] <= 0) {
        throw indefinite(
            "the diagonal entry of row %d, counted from 0, is %s".formatted(row, diagonal[row]));
      }
      b[row] *= Math.sqrt(diagonal[row]);
    }
    int limit =
        mass instanceof TunedOperator ? STEPS_BEFORE_FACTORS : Controls.defaultLimit(b.length);
    Status status;
    try (KrylovSolver cg =
        new KrylovSolver(mass, resources.threads(), Method.conjugateGradient())) {
      cg.setPreconditioner(Jacobi.of(diagonal, false));
      // That part is about 1 / √n of b.
      Controls controls =
          new Controls(1e-4 / Math.sqrt(b.length), 0, limit, Controls.Listener.NONE);
      status = cg.solve(b, new double[b.length], controls).status();
    }
    if (status == Status.CONVERGED || status == Status.INTERRUPTED) {
      return status;
    }
    boolean isRefuted = status == Status.NOT_POSITIVE_DEFINITE || status == Status.SINGULAR;
    if (!isRefuted && mass instanceof TunedOperator stored) {
      int count = stored.withMatrix(m -> countNotPositive(m, resources));
      if (count == 0) {
        return Status.CONVERGED;
      }
      isRefuted = count > 0;
    }
    if (isRefuted) {
      requireNoFlaw("the mass", mass, true);
      throw indefinite("x' M x is not positive for some x");
    }
    return Status.ILL_CONDITIONED;
  }

  static IllegalArgumentException indefinite(String evidence) {
    return new IllegalArgumentException("the mass is not positive definite: " + evidence);
  }

  /**
   * Counts the eigenvalues that are negative, or zero within rounding, by Sylvester's law of
   * inertia. Returns -1 if the factors do not fit in memory, or on an interrupt.
   */
  static int countNotPositive(Csr matrix, Resources resources) {
    int threads = resources.threads();
    try (Csr transpose = Transpose.of(matrix, threads);
        Csr symmetric = Sum.of(matrix, 1, transpose, threads);
        DirectSystem system =
            new DirectSystem(
                symmetric, new DirectSettings(resources.choice().kernels(), threads))) {
      FrontalFactors factors = requireNonNull(system.factorise().symmetricFactors());
      return factors.negativePivots() + factors.zeroPivots();
    } catch (OutOfMemoryError | CancellationException e) {
      return -1;
    }
  }
}
