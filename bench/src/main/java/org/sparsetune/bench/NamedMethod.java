package org.sparsetune.bench;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.solver.NearNullSpace;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** The iterative methods that a user could name in place of the automatic solver. */
enum NamedMethod {
  CG_AMG(Solver::cg, NamedMethod::multigrid),
  BICGSTAB_AMG(Solver::bicgstab, NamedMethod::multigrid),
  CG_JACOBI(Solver::cg, (a, _) -> Preconditioner.jacobi(a)),
  CG_IC0(Solver::cg, (a, _) -> Preconditioner.ic0(a)),
  BICGSTAB_JACOBI(Solver::bicgstab, (a, _) -> Preconditioner.jacobi(a)),
  BICGSTAB_ILU0(Solver::bicgstab, (a, _) -> Preconditioner.ilu0(a)),
  MINRES_SADDLE(Solver::minres, (a, _) -> Preconditioner.saddlePoint(a));

  @SuppressWarnings("ImmutableEnumChecker") // functions without state
  private final Function<LinearOperator, Solver> method;

  @SuppressWarnings("ImmutableEnumChecker")
  private final BiFunction<CsrMatrix, double[], Preconditioner> preconditioner;

  NamedMethod(
      Function<LinearOperator, Solver> method,
      BiFunction<CsrMatrix, double[], Preconditioner> preconditioner) {
    this.method = method;
    this.preconditioner = preconditioner;
  }

  private static Preconditioner multigrid(CsrMatrix a, double[] coordinates) {
    return coordinates.length == 0
        ? Preconditioner.amg(a)
        : Preconditioner.amg(a, NearNullSpace.ofCoordinates(3, coordinates), Options.defaults());
  }

  /** Tunes, sets up and solves, and returns whether it converged before a deadline. */
  boolean solve(ChangingSystem system, double[] x, long deadlineNanos) {
    try (Plan plan = Plan.tune(system.matrix);
        Solver solver =
            method
                .apply(plan)
                .preconditioner(preconditioner.apply(system.matrix, system.coordinates))) {
      return solver
          .listener((_, _) -> System.nanoTime() < deadlineNanos)
          .solve(system.b, x)
          .converged();
    }
  }
}
