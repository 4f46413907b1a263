package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What a solver did in its last solve.
 *
 * @param matrix what an automatic solver saw of its matrix, or empty
 * @param attempts each method that was tried, in order
 * @param levels those of the multigrid that is in use, or none
 */
public record SolverExplanation(
    String matrix, List<Attempt> attempts, List<Multigrid.Level> levels) {
  /**
   * One method with one preconditioner.
   *
   * @param method {@code cg}, {@code minres}, {@code bicgstab}, {@code gmres}, {@code lsqr}, or
   *     {@code direct} for substitution in complete factors
   * @param preconditioner {@code amg}, {@code saddle}, {@code ic0}, {@code ilu0}, {@code lu},
   *     {@code jacobi}, {@code none}, or for any other {@code custom}
   */
  public record Attempt(String method, String preconditioner, SolveResult result) {
    /** Returns a name such as "cg with amg". */
    public String name() {
      return preconditioner.equals("none") ? method : method + " with " + preconditioner;
    }
  }

  public SolverExplanation {
    attempts = List.copyOf(attempts);
    levels = List.copyOf(levels);
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    if (!matrix.isEmpty()) {
      lines.add("the matrix is " + matrix);
    }
    attempts.forEach(attempt -> lines.add(attempt.name() + ": " + attempt.result));
    for (int i = 0; i < levels.size(); i++) {
      Multigrid.Level level = levels.get(i);
      lines.add(
          String.format(
              Locale.ROOT,
              "level %d: %,d rows, %,d nonzeros, %s %d time%s a cycle",
              i,
              level.rows(),
              level.nonzeros(),
              level.solvedDirectly() ? "solved directly" : "smoothed",
              level.visits(),
              level.visits() == 1 ? "" : "s"));
    }
    return lines.isEmpty() ? "nothing has been solved yet" : String.join("\n", lines);
  }
}
