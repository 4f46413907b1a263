package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.FactorEstimate;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Refuses a mass that is indefinite, and finds the rank of any other. CG cannot reduce a random b's
 * part along a negative eigenvector without meeting negative curvature, so its convergence shows
 * that the rows with a mass are definite. Factors decide where CG fails, or would cost more.
 */
final class MassCheck {
  /** CG gets so many steps before its pace is judged. */
  private static final int FIRST_STEPS = 8;

  /** No factors cost less than so many steps. */
  private static final int MIN_AFFORDABLE_STEPS = 50;

  private static final String ADVICE =
      "; if it is a geometric stiffness, solve for buckling instead";

  /**
   * A mass's rank.
   *
   * @param status CONVERGED if the mass is semidefinite, and else why that is not known
   */
  record Rank(int rank, Status status) {}

  private final Operator mass;
  private final double[] rowNorms;
  private final @Nullable StoredPencil pencil;
  private final Resources resources;
  private final int parts;

  /** Takes the caller's mass, and its probed rows, which stand in for a hidden diagonal. */
  MassCheck(
      Operator mass, double[] rowNorms, @Nullable StoredPencil pencil, SearchSettings settings) {
    this.mass = mass;
    this.rowNorms = rowNorms;
    this.pencil = pencil;
    resources = settings.resources;
    parts = settings.parts;
  }

  Rank run() {
    double[] diagonal = mass instanceof TunedOperator stored ? stored.diagonal() : rowNorms;
    int rank = rowsWithMass(diagonal);
    boolean isLumped =
        mass instanceof TunedOperator stored && stored.withMatrix(Csr::nonzeros) == rank;
    Status status = isLumped || rank == 0 ? Status.CONVERGED : iterate(diagonal);
    if (status == Status.CONVERGED || status == Status.INTERRUPTED) {
      return new Rank(rank, status);
    }
    if (pencil != null && pencil.canBeFactorised()) {
      return factorise(pencil, rank);
    }
    if (status == Status.NOT_POSITIVE_DEFINITE || status == Status.SINGULAR) {
      throw refuted();
    }
    return new Rank(rank, Status.ILL_CONDITIONED);
  }

  private int rowsWithMass(double[] diagonal) {
    int count = 0;
    for (int row = 0; row < diagonal.length; row++) {
      if (diagonal[row] < 0 || (diagonal[row] == 0 && rowNorms[row] > 0)) {
        throw indefinite(
            "the diagonal entry of row %d, counted from 0, is %s%s"
                .formatted(
                    row / parts,
                    diagonal[row],
                    diagonal[row] == 0 ? ", but the row is not empty" : ""));
      }
      count += diagonal[row] > 0 ? 1 : 0;
    }
    return count;
  }

  private Status iterate(double[] diagonal) {
    double[] b = new double[diagonal.length];
    double[] pivots = new double[b.length];
    Probes.fill(new Vectors(resources.threads()), 0, b);
    Arrays.setAll(b, row -> b[row] * Math.sqrt(diagonal[row]));
    Arrays.setAll(pivots, row -> diagonal[row] > 0 ? diagonal[row] : 1);
    // That part is about 1 / √n of b.
    double tolerance = 1e-4 / Math.sqrt(b.length);
    // Only the residual matters, so the listener spares CG its estimate of the error.
    double[] last = {1};
    Controls.Listener listener =
        (step, residual) -> {
          last[0] = residual;
          double forecast =
              step * StrictMath.log(tolerance) / StrictMath.log(Math.min(residual, 0.99));
          return residual > tolerance && (step < FIRST_STEPS || isAffordable(forecast));
        };
    try (KrylovSolver cg =
        new KrylovSolver(mass, resources.threads(), Method.conjugateGradient())) {
      cg.setPreconditioner(Jacobi.of(pivots, false));
      Controls controls = new Controls(tolerance / 2, 0, Controls.defaultLimit(b.length), listener);
      Status status = cg.solve(b, new double[b.length], controls).status();
      return status == Status.CANCELLED && last[0] <= tolerance ? Status.CONVERGED : status;
    }
  }

  /** Returns whether so many steps cost less than factors. */
  private boolean isAffordable(double steps) {
    if (pencil == null || steps <= MIN_AFFORDABLE_STEPS) {
      return true;
    }
    WorkModel model = new WorkModel(pencil.mass.rows(), pencil.mass.nonzeros());
    FactorEstimate estimate = pencil.estimate();
    return steps * model.iteration(WorkModel.Prices.NONE, 1)
        <= model.factorisation(estimate.flops(), estimate.bytes());
  }

  /** Finds the rank by Sylvester's law of inertia, or else returns the one that was supposed. */
  private Rank factorise(StoredPencil stored, int supposed) {
    try {
      ShiftedFactors factors = stored.factorsFor(Double.NEGATIVE_INFINITY);
      factors.moveTo(Double.NEGATIVE_INFINITY);
      if (factors.negativePivots() > 0) {
        throw refuted();
      }
      return new Rank(factors.rows() - factors.freeUnknowns().length, Status.CONVERGED);
    } catch (OutOfMemoryError e) {
      stored.dropFactors();
      return new Rank(supposed, Status.ILL_CONDITIONED);
    } catch (CancellationException e) {
      return new Rank(supposed, Status.INTERRUPTED);
    }
  }

  private static IllegalArgumentException indefinite(String evidence) {
    return new IllegalArgumentException(
        "the mass is not positive definite or semidefinite: " + evidence + ADVICE);
  }

  /** Names an entry that shows the fault, if there is one. */
  private IllegalArgumentException refuted() {
    if (mass instanceof TunedOperator stored && parts == 1) {
      try (Csr entries = stored.shareMatrix()) {
        EntryFlaw flaw = EntryFlaw.find(entries, 1, true);
        if (flaw != null) {
          return new IllegalArgumentException(flaw.describe("the mass") + ADVICE);
        }
      }
    }
    return indefinite("x' M x is not positive for some x");
  }
}
