package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveListener;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import org.sparsetune.solver.SolverExplanation;
import picocli.CommandLine.Option;

/** The options and the work that solve and spark-solve share. */
public final class Solving {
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

  private AnyVectors given = AnyVectors.NONE;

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
    given = rhs == null ? AnyVectors.NONE : AnyVectors.of(MatrixFiles.readComplexVectors(rhs));
  }

  boolean hasComplexLoads() {
    return given.isComplex();
  }

  boolean isDirect() {
    return method == Attempt.Method.DIRECT;
  }

  /** Takes b from the matrix's file, if that holds one and no other was given. */
  public void takeRightHandSide(AnyMatrixFile file, Common common) {
    AnyVectors beside = AnyVectors.beside(file);
    List<double[]> held = beside.columns();
    if (rhs == null && !held.isEmpty()) {
      given = beside;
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
    return finish(solveAll(equations, fields, start, common), fields, common);
  }

  /** Solves for each load case, and adds any factors to the fields. */
  SolveReport solveAll(Equations equations, Map<String, Object> fields, long start, Common common) {
    int parts = equations.parts();
    if (output != null && parts == 2) {
      MatrixFiles.checkComplexVectorName(output);
    }
    AnyVectors fitted =
        rhs == null ? given : given.fit(rhs, equations.operator().rows() / parts, "rows", common);
    List<double[]> loads =
        fitted.columns().isEmpty() ? List.of(equations.rowSums()) : fitted.withParts(parts);
    equations.automatic().ifPresent(solver -> solver.expectedSolves(loads.size()));

    List<LoadCase> cases =
        isDirect()
            ? solveDirectly(equations, loads, fields, common)
            : iterate(equations, loads, common);
    return new SolveReport(cases, parts, tolerance, (System.nanoTime() - start) * 1e-9);
  }

  private static List<LoadCase> solveDirectly(
      Equations equations, List<double[]> loads, Map<String, Object> fields, Common common) {
    common.progress("factorising");
    try (DirectSolver solver = equations.factorise(common.percentages("factorised"))) {
      double[][] x = new double[loads.size()][equations.operator().cols()];
      List<SolveResult> results = solver.solve(loads.toArray(double[][]::new), x);
      String factors = solver.explain();
      common.progress(factors);
      fields.put("factors", solver.explanation());
      return IntStream.range(0, x.length)
          .mapToObj(k -> LoadCase.direct(results.get(k), x[k], factors))
          .toList();
    }
  }

  /** All load cases share each solver, and so its preconditioner. */
  private List<LoadCase> iterate(Equations equations, List<double[]> loads, Common common) {
    boolean isSquare = equations.operator().rows() == equations.operator().cols();
    method =
        damping != 0 && isSquare && method == Attempt.Method.AUTO ? Attempt.Method.LSQR : method;
    Optional<Solver> automatic = equations.automatic();
    if (automatic.isPresent()
        && method == Attempt.Method.AUTO
        && preconditioning == Attempt.Preconditioning.AUTO
        && restart == null) {
      return loads.stream().map(b -> solve(automatic.get(), b, 0, common, (_, _) -> true)).toList();
    }

    Map<Attempt, Solver> solvers = new HashMap<>();
    try {
      return loads.stream().map(b -> tryInTurn(equations, b, solvers, common)).toList();
    } finally {
      solvers.values().forEach(Solver::close);
    }
  }

  /** Returns the first attempt that converges, or else the one that came closest. */
  private LoadCase tryInTurn(
      Equations equations, double[] b, Map<Attempt, Solver> solvers, Common common) {
    List<Convergence.Step> steps = new ArrayList<>();
    int spent = 0;
    LoadCase best = null;
    for (Attempt attempt : new Attempt(method, preconditioning).expand(equations)) {
      Solver solver =
          solvers.computeIfAbsent(
              attempt, _ -> attempt.solver(equations, restart == null ? DEFAULT_RESTART : restart));
      boolean isTrial =
          equations.automatic().isEmpty()
              && preconditioning == Attempt.Preconditioning.AUTO
              && attempt.preconditioning() == Attempt.Preconditioning.AMG;
      LoadCase tried = solve(solver, b, spent, common, isTrial ? new Patience() : (_, _) -> true);
      SolveResult result = tried.result();
      steps.addAll(tried.steps());
      spent += result.iterations();
      if (result.outcome() == Outcome.CANCELLED) {
        continue;
      }
      if (best == null
          || result.converged()
          || Double.compare(result.residual(), best.result().residual()) < 0
          || best.result().iterations() == 0) {
        best = tried;
      }
      if (result.converged() || (maxIterations != null && spent >= maxIterations)) {
        break;
      }
    }
    return requireNonNull(best).withSteps(steps);
  }

  /** Solves from zero, after earlier attempts have spent some of the iterations. */
  private LoadCase solve(
      Solver solver, double[] b, int spent, Common common, SolveListener goesOn) {
    solver.tolerance(tolerance).absoluteTolerance(absoluteTolerance);
    if (damping != 0) {
      solver.damping(damping);
    }
    if (maxIterations != null) {
      solver.maxIterations(maxIterations - spent);
    }
    Convergence convergence = new Convergence();
    solver.listener(
        (i, residual) -> {
          convergence.add(i, residual);
          return common.showIteration(i, residual) && goesOn.proceed(i, residual);
        });

    common.progress("solving");
    double[] x = new double[solver.operator().cols()];
    SolveResult result = solver.solve(b, x);
    SolverExplanation explanation = solver.explanation();
    explanation.toString().lines().forEach(common::progress);
    return LoadCase.of(explanation, result, x, convergence.steps(explanation.attempts()));
  }

  /** Writes x, prints the result after the given fields, and returns the exit status. */
  int finish(SolveReport report, Map<String, Object> fields, Common common) throws IOException {
    List<LoadCase> cases = report.cases();
    LoadCase worst = report.worst();
    fields.putAll(worst.fields());
    String summary = worst.winner().name() + ": " + worst.result();
    if (cases.size() > 1) {
      summary =
          "the worst of %d load cases is number %d; %s"
              .formatted(cases.size(), LoadCase.worstOf(cases) + 1, summary);
      fields.put(
          "cases",
          cases.stream().map(each -> Common.withNullsForNonFinite(each.fields())).toList());
    }
    fields.put("levels", worst.levels());
    fields.put("seconds", report.seconds());

    String written = "";
    // A failed solve must not replace a good solution.
    if (output != null && (report.converged() || !Files.exists(output))) {
      new AnyVectors(cases.stream().map(LoadCase::x).toList(), report.parts()).write(output);
      written =
          (report.converged()
                  ? "\nwrote x to "
                  : "\nwrote the best iterate, which is no solution, to ")
              + output;
    } else if (output != null) {
      common.warn("left " + output + " as it was");
    }
    common.print(
        fields,
        String.format(
            Locale.ROOT, "%s, in %.3f s with its set-up%s", summary, report.seconds(), written));
    return report.converged() ? 0 : 1;
  }
}
