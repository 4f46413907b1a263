package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveListener;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import org.sparsetune.solver.SolverExplanation;
import picocli.CommandLine.Option;

/** The options and the work that solve and spark-solve share. */
public final class Solving {
  /** How one load case ended, and the attempt whose x it has. */
  private record Finish(
      SolverExplanation.Attempt attempt, SolveResult result, Supplier<double[]> x) {
    static Finish of(SolverExplanation explanation, SolveResult result, double[] x) {
      SolverExplanation.Attempt attempt =
          explanation.attempts().reversed().stream()
              .filter(
                  each ->
                      each.result().outcome() == result.outcome()
                          && Double.compare(each.result().residual(), result.residual()) == 0)
              .findFirst()
              .orElseThrow();
      return new Finish(attempt, result, () -> x);
    }
  }

  private static final int DEFAULT_RESTART = 30;

  @Option(
      names = "--rhs",
      paramLabel = "FILE",
      description =
          "The vector b, or a column for each load case (default: the matrix file's own, or else A times ones).")
  private @Nullable Path rhs;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write x, " + Common.VECTOR_SUFFIXES)
  private @Nullable Path output;

  @Option(names = "--method", description = "One of ${COMPLETION-CANDIDATES} (default: AUTO).")
  private Attempt.Method method = Attempt.Method.AUTO;

  @Option(
      names = "--preconditioner",
      description = "One of ${COMPLETION-CANDIDATES} (default: AUTO).")
  private Attempt.Preconditioning preconditioning = Attempt.Preconditioning.AUTO;

  @Option(names = "--tol", description = "The relative residual to reach (default: 1e-8).")
  private double tolerance = 1e-8;

  @Option(
      names = "--atol",
      paramLabel = "NORM",
      description = "A norm of b - A x that is small enough, whatever --tol (default: 0).")
  private double absoluteTolerance;

  @Option(
      names = "--max-iterations",
      paramLabel = "N",
      description = "The limit for all methods tried, together.")
  private @Nullable Integer maxIterations;

  @Option(
      names = "--restart",
      paramLabel = "N",
      description = "GMRES's restart length (default: 30).")
  private @Nullable Integer restart;

  @Option(
      names = "--damping",
      paramLabel = "LAMBDA",
      description = "Minimise |b - A x|^2 + LAMBDA^2 |x|^2, by LSQR (default: 0).")
  private double damping;

  private final Convergence convergence = new Convergence();
  private List<double[]> given = List.of();
  private String summary = "";
  private String factors = "";
  private List<Multigrid.Level> levels = List.of();
  private int iterations;

  /** Checks the outputs and reads b, so that a mistake shows before the long work. */
  public void prepare(String matrix, @Nullable Path page, @Nullable Path coordinates)
      throws IOException {
    Common.checkOutput(output, matrix, rhs, coordinates);
    Common.checkOutput(page, matrix, rhs, coordinates, output);
    if (output != null) {
      MatrixFiles.checkVectorName(output);
    }
    if (isDirect()
        && (preconditioning != Attempt.Preconditioning.AUTO || restart != null || damping != 0)) {
      throw new IllegalArgumentException(
          "--method direct takes no --preconditioner, --restart or --damping");
    }
    given = rhs == null ? List.of() : MatrixFiles.readVectors(rhs);
  }

  boolean isDirect() {
    return method == Attempt.Method.DIRECT;
  }

  /** Takes b from the matrix's file, if that holds one and no other was given. */
  public void takeRightHandSide(MatrixFile file, Common common) {
    List<double[]> held = file.rightHandSides();
    if (rhs == null && !held.isEmpty()) {
      given = held;
      common.warn(
          held.size() == 1
              ? "b is the right-hand side in the matrix's file"
              : "b is each of the " + held.size() + " right-hand sides in the matrix's file");
    }
  }

  @Nullable Path output() {
    return output;
  }

  /**
   * Solves, writes x, prints the result after the given fields, and returns the exit status.
   *
   * @param start when tuning began, by {@link System#nanoTime}
   */
  public int run(Equations equations, Map<String, Object> fields, long start, Common common)
      throws IOException {
    Path file = rhs;
    int rows = equations.operator().rows();
    List<double[]> cases =
        given.isEmpty()
            ? List.of(timesOnes(equations.operator()))
            : given.stream()
                .map(b -> file == null ? b : common.fit(file, b, rows, "rows"))
                .toList();
    List<Finish> finishes =
        isDirect()
            ? solveDirectly(equations, cases, fields, common)
            : cases.stream().map(b -> tryInTurn(equations, b, common)).toList();
    report(finishes, fields, (System.nanoTime() - start) * 1e-9, common);
    return finishes.stream().allMatch(finish -> finish.result().converged()) ? 0 : 1;
  }

  private List<Finish> solveDirectly(
      Equations equations, List<double[]> cases, Map<String, Object> fields, Common common) {
    common.progress("factorising");
    try (DirectSolver solver = equations.factorise(common.percentages("factorised"))) {
      double[][] x = new double[cases.size()][equations.operator().cols()];
      List<SolveResult> results = solver.solve(cases.toArray(double[][]::new), x);
      factors = solver.explain();
      common.progress(factors);
      fields.put("factors", solver.explanation());
      return IntStream.range(0, x.length)
          .mapToObj(
              k ->
                  new Finish(
                      new SolverExplanation.Attempt("direct", "none", results.get(k)),
                      results.get(k),
                      () -> x[k]))
          .toList();
    }
  }

  void addTo(Page page) {
    if (isDirect()) {
      page.section("Solution", summary + ". The factors are " + factors + ".");
      return;
    }
    convergence.addTo(page, summary, tolerance);
    if (!levels.isEmpty()) {
      page.section("Multigrid", "The levels, from the matrix itself down to the coarsest.")
          .table(
              List.of("rows", "nonzeros", "visits a cycle", "treatment"),
              levels.stream().map(Solving::cells).toList());
    }
  }

  private static List<String> cells(Multigrid.Level level) {
    return List.of(
        String.format(Locale.ROOT, "%,d", level.rows()),
        String.format(Locale.ROOT, "%,d", level.nonzeros()),
        String.valueOf(level.visits()),
        level.solvedDirectly() ? "solved directly" : "smoothed");
  }

  private static double[] timesOnes(LinearOperator operator) {
    double[] ones = new double[operator.cols()];
    double[] b = new double[operator.rows()];
    Arrays.fill(ones, 1);
    operator.multiply(ones, b);
    return b;
  }

  /** Returns the first attempt that converges, or else the one that came closest. */
  private Finish tryInTurn(Equations equations, double[] b, Common common) {
    iterations = 0;
    Optional<Solver> automatic = equations.automatic();
    method = damping != 0 && method == Attempt.Method.AUTO ? Attempt.Method.LSQR : method;
    if (automatic.isPresent()
        && method == Attempt.Method.AUTO
        && preconditioning == Attempt.Preconditioning.AUTO
        && restart == null) {
      return solve(automatic.get(), b, common, (_, _) -> true);
    }
    Finish best = null;
    for (Attempt attempt : new Attempt(method, preconditioning).expand(equations)) {
      try (Solver solver = attempt.solver(equations, restart == null ? DEFAULT_RESTART : restart)) {
        boolean isTrial =
            automatic.isEmpty()
                && preconditioning == Attempt.Preconditioning.AUTO
                && attempt.preconditioning() == Attempt.Preconditioning.AMG;
        Finish finish = solve(solver, b, common, isTrial ? new Patience() : (_, _) -> true);
        SolveResult result = finish.result();
        if (result.outcome() == Outcome.CANCELLED) {
          continue;
        }
        if (best == null
            || result.converged()
            || Double.compare(result.residual(), best.result().residual()) < 0
            || best.result().iterations() == 0) {
          best = finish;
        }
        if (result.converged() || (maxIterations != null && iterations >= maxIterations)) {
          break;
        }
      }
    }
    return requireNonNull(best);
  }

  private Finish solve(Solver solver, double[] b, Common common, SolveListener goesOn) {
    solver.tolerance(tolerance).absoluteTolerance(absoluteTolerance);
    if (damping != 0) {
      solver.damping(damping);
    }
    if (maxIterations != null) {
      solver.maxIterations(maxIterations - iterations);
    }
    solver.listener(
        (i, residual) -> {
          convergence.add(i, residual);
          return common.showIteration(i, residual) && goesOn.proceed(i, residual);
        });
    common.progress("solving");
    double[] x = new double[solver.operator().cols()];
    SolveResult result = solver.solve(b, x);
    iterations += result.iterations();
    convergence.finish(solver.explanation().attempts());
    solver.explain().lines().forEach(common::progress);
    levels = solver.explanation().levels();
    return Finish.of(solver.explanation(), result, x);
  }

  private static Map<String, @Nullable Object> fieldsOf(Finish finish) {
    Map<String, Object> fields = new LinkedHashMap<>();
    describe(finish, fields);
    return Common.withNullsForNonFinite(fields);
  }

  private static void describe(Finish finish, Map<String, Object> fields) {
    SolveResult result = finish.result();
    fields.put("method", finish.attempt().method());
    fields.put("preconditioner", finish.attempt().preconditioner());
    fields.put("converged", result.converged());
    fields.put("outcome", result.outcome());
    fields.put("iterations", result.iterations());
    fields.put("residual", result.residual());
    fields.put("errorEstimate", result.errorEstimate());
    fields.put("note", result.note());
  }

  /** Of several load cases, the one that ended worst speaks for all. */
  private void report(
      List<Finish> finishes, Map<String, Object> fields, double seconds, Common common)
      throws IOException {
    Finish worst =
        finishes.stream()
            .max(
                Comparator.comparing((Finish finish) -> !finish.result().converged())
                    .thenComparingDouble(finish -> finish.result().residual()))
            .orElseThrow();
    SolveResult result = worst.result();
    describe(worst, fields);
    summary = worst.attempt().name() + ": " + result;
    if (finishes.size() > 1) {
      summary =
          "the worst of %d load cases is number %d; %s"
              .formatted(finishes.size(), finishes.indexOf(worst) + 1, summary);
      fields.put("cases", finishes.stream().map(Solving::fieldsOf).toList());
    }
    fields.put("levels", levels);
    fields.put("seconds", seconds);
    String written = "";
    // A failed solve must not replace a good solution.
    if (output != null && (result.converged() || !Files.exists(output))) {
      MatrixFiles.writeVectors(
          output, finishes.stream().map(finish -> finish.x().get()).toArray(double[][]::new));
      written =
          (result.converged()
                  ? "\nwrote x to "
                  : "\nwrote the best iterate, which is no solution, to ")
              + output;
    } else if (output != null) {
      common.warn("left " + output + " as it was");
    }
    common.print(
        fields,
        String.format(Locale.ROOT, "%s, in %.3f s with tuning%s", summary, seconds, written));
  }
}
