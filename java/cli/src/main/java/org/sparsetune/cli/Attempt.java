package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Solver;

/** A method and a preconditioner to try. */
record Attempt(Attempt.Method method, Attempt.Preconditioning preconditioning) {
  enum Method {
    AUTO,
    CG,
    MINRES,
    BICGSTAB,
    GMRES,
    LSQR,
    DIRECT
  }

  enum Preconditioning {
    AUTO,
    NONE,
    JACOBI,
    IC0,
    ILU0,
    AMG,
    SADDLE
  }

  /** Returns what to try for a matrix, in order, within what this attempt names. */
  List<Attempt> expand(Equations equations) {
    List<Method> methods = List.of(method);
    if (method == Method.AUTO && equations.operator().rows() != equations.operator().cols()) {
      methods = List.of(Method.LSQR);
    } else if (method == Method.AUTO) {
      boolean maybeDefinite =
          Arrays.stream(equations.diagonal()).allMatch(d -> d > 0) && equations.isSymmetric();
      methods =
          maybeDefinite ? List.of(Method.CG, Method.GMRES) : List.of(Method.BICGSTAB, Method.GMRES);
    }
    List<Attempt> attempts = new ArrayList<>();
    for (Method each : methods) {
      if (triesMultigridFirst(each, equations)) {
        attempts.add(new Attempt(each, Preconditioning.AMG));
      }
      suited(each, equations).forEach(kind -> attempts.add(new Attempt(each, kind)));
    }
    return attempts;
  }

  private boolean triesMultigridFirst(Method chosen, Equations equations) {
    return preconditioning == Preconditioning.AUTO
        && chosen != Method.LSQR
        && chosen != Method.MINRES
        && equations.suitsDistributedMultigrid();
  }

  private List<Preconditioning> suited(Method chosen, Equations equations) {
    if (preconditioning != Preconditioning.AUTO) {
      return List.of(preconditioning);
    }
    boolean isLocal = equations.automatic().isPresent();
    boolean hasAllKinds = isLocal && equations.parts() == 1;
    return switch (chosen) {
      case CG ->
          hasAllKinds
              ? List.of(Preconditioning.AMG, Preconditioning.IC0, Preconditioning.JACOBI)
              : List.of(Preconditioning.JACOBI);
      case MINRES ->
          hasAllKinds
              ? List.of(Preconditioning.SADDLE, Preconditioning.NONE)
              : List.of(Preconditioning.NONE);
      case LSQR -> List.of(Preconditioning.NONE);
      default ->
          List.of(isLocal ? Preconditioning.ILU0 : Preconditioning.JACOBI, Preconditioning.NONE);
    };
  }

  Solver solver(Equations equations, int restart) {
    LinearOperator operator = equations.operator();
    Solver solver =
        switch (method) {
          case CG -> Solver.cg(operator);
          case MINRES -> Solver.minres(operator);
          case BICGSTAB -> Solver.bicgstab(operator);
          case GMRES, AUTO -> Solver.gmres(operator, restart);
          case LSQR -> Solver.lsqr(operator);
          case DIRECT -> throw new IllegalStateException("the direct method does not iterate");
        };
    return switch (preconditioning) {
      case JACOBI -> solver.preconditioner(equations.jacobi());
      case IC0, ILU0, AMG, SADDLE ->
          solver.preconditioner(equations.preconditioner(label(preconditioning)));
      case NONE, AUTO -> solver;
    };
  }

  static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
