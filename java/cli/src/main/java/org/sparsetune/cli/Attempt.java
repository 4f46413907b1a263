package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** A method and a preconditioner to try. */
record Attempt(Attempt.Method method, Attempt.Preconditioning preconditioning) {
  enum Method {
    AUTO,
    CG,
    BICGSTAB,
    GMRES,
    LSQR
  }

  enum Preconditioning {
    AUTO,
    NONE,
    JACOBI,
    IC0,
    ILU0
  }

  /** Returns what to try for a matrix, in order, within what this attempt names. */
  List<Attempt> expand(CsrMatrix matrix) {
    List<Method> methods = List.of(method);
    if (method == Method.AUTO && matrix.rows() != matrix.cols()) {
      methods = List.of(Method.LSQR);
    } else if (method == Method.AUTO) {
      boolean maybeDefinite =
          Arrays.stream(matrix.diagonal()).allMatch(d -> d > 0) && matrix.isSymmetric();
      methods =
          maybeDefinite ? List.of(Method.CG, Method.GMRES) : List.of(Method.BICGSTAB, Method.GMRES);
    }
    List<Attempt> attempts = new ArrayList<>();
    for (Method each : methods) {
      suited(each).forEach(kind -> attempts.add(new Attempt(each, kind)));
    }
    return attempts;
  }

  /** Jacobi comes first for CG, since triangular solves run on one thread. */
  private List<Preconditioning> suited(Method chosen) {
    if (preconditioning != Preconditioning.AUTO) {
      return List.of(preconditioning);
    }
    return switch (chosen) {
      case CG -> List.of(Preconditioning.JACOBI, Preconditioning.IC0);
      case LSQR -> List.of(Preconditioning.NONE);
      default -> List.of(Preconditioning.ILU0, Preconditioning.NONE);
    };
  }

  Solver solver(Plan plan, int restart) {
    Solver solver =
        switch (method) {
          case CG -> Solver.cg(plan);
          case BICGSTAB -> Solver.bicgstab(plan);
          case GMRES, AUTO -> Solver.gmres(plan, restart);
          case LSQR -> Solver.lsqr(plan);
        };
    return switch (preconditioning) {
      case JACOBI -> solver.preconditioner(Preconditioner.jacobi(plan.matrix()));
      case IC0 -> solver.preconditioner(Preconditioner.ic0(plan.matrix()));
      case ILU0 -> solver.preconditioner(Preconditioner.ilu0(plan.matrix()));
      case NONE, AUTO -> solver;
    };
  }

  static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return label(method)
        + (preconditioning == Preconditioning.NONE ? "" : " with " + label(preconditioning));
  }
}
