package org.sparsetune.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.SolverExplanation;

/**
 * How the solve for one right-hand side went.
 *
 * @param winner the attempt whose x this is
 * @param steps every attempt, in order
 * @param findings what the solver saw of the matrix, or its factors; or empty
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record LoadCase(
    SolverExplanation.Attempt winner,
    SolveResult result,
    double[] x,
    List<Convergence.Step> steps,
    String findings,
    List<Multigrid.Level> levels) {

  static LoadCase of(
      SolverExplanation explanation, SolveResult result, double[] x, List<Convergence.Step> steps) {
    SolverExplanation.Attempt winner =
        explanation.attempts().reversed().stream()
            .filter(
                each ->
                    each.result().outcome() == result.outcome()
                        && Double.compare(each.result().residual(), result.residual()) == 0)
            .findFirst()
            .orElse(explanation.attempts().getLast());
    String matrix = explanation.matrix().isEmpty() ? "" : "The matrix is " + explanation.matrix();
    return new LoadCase(winner, result, x, steps, matrix, explanation.levels());
  }

  static LoadCase direct(SolveResult result, double[] x, String factors) {
    SolverExplanation.Attempt attempt = new SolverExplanation.Attempt("direct", "none", result);
    return new LoadCase(
        attempt,
        result,
        x,
        List.of(new Convergence.Step(attempt, List.of())),
        "The factors are " + factors,
        List.of());
  }

  LoadCase withSteps(List<Convergence.Step> all) {
    return new LoadCase(winner, result, x, all, findings, levels);
  }

  /** Returns the index of the case that ended worst, which speaks for all. */
  static int worstOf(List<LoadCase> cases) {
    int worst = 0;
    for (int k = 1; k < cases.size(); k++) {
      SolveResult one = cases.get(k).result;
      SolveResult other = cases.get(worst).result;
      boolean isWorse =
          one.converged() == other.converged()
              ? Double.compare(one.residual(), other.residual()) > 0
              : other.converged();
      worst = isWorse ? k : worst;
    }
    return worst;
  }

  Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("method", winner.method());
    fields.put("preconditioner", winner.preconditioner());
    fields.put("converged", result.converged());
    fields.put("outcome", result.outcome());
    fields.put("iterations", result.iterations());
    fields.put("residual", result.residual());
    fields.put("errorEstimate", result.errorEstimate());
    fields.put("note", result.note());
    return fields;
  }
}
