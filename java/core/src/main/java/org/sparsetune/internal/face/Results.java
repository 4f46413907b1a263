package org.sparsetune.internal.face;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.SystemSolver;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.SolverExplanation;

/** Puts what the solvers found into public records. */
public final class Results {
  private Results() {}

  public static Outcome outcome(Status status) {
    return Outcome.valueOf(status.name());
  }

  public static SolveResult of(Verdict verdict) {
    return new SolveResult(
        outcome(verdict.status()),
        verdict.iterations(),
        verdict.residual(),
        verdict.note(),
        verdict.errorEstimate());
  }

  public static SolverExplanation.Attempt of(SystemSolver.Trial trial) {
    return new SolverExplanation.Attempt(
        trial.method(), trial.preconditioner(), of(trial.verdict()));
  }

  public static List<Multigrid.Level> levels(@Nullable ApproximateInverse preconditioner) {
    return preconditioner == null
        ? List.of()
        : preconditioner.levels().stream()
            .map(l -> new Multigrid.Level(l.rows(), l.nonzeros(), l.visits(), l.solvedDirectly()))
            .toList();
  }
}
