package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "solve",
    description = "Solves A x = b, or minimises the residual if A is not square.")
final class SolveCommand implements Callable<Integer> {
  private record Finish(Attempt attempt, SolveResult result, Supplier<double[]> x) {}

  @Mixin private Common common = new Common();
  @Mixin private PlanArguments arguments = new PlanArguments();

  @Option(
      names = "--rhs",
      paramLabel = "FILE",
      description = "The vector b (default: A times ones).")
  private @Nullable Path rhs;

  @Option(names = "--out", paramLabel = "FILE", description = "Where to write x.")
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
      names = "--max-iterations",
      paramLabel = "N",
      description = "The limit for all methods tried, together.")
  private @Nullable Integer maxIterations;

  @Option(
      names = "--restart",
      paramLabel = "N",
      description = "GMRES's restart length (default: 30).")
  private int restart = 30;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page, with the convergence curve.")
  private @Nullable Path page;

  private final Convergence convergence = new Convergence();
  private int iterations;

  @Override
  public Integer call() throws IOException {
    Options options = arguments.options(common);
    Common.checkOutput(output, arguments.matrix);
    Common.checkOutput(page, arguments.matrix, rhs, output);
    double[] given = rhs == null ? null : MatrixFiles.readVector(rhs);
    MatrixFile file = arguments.load(common);
    long start = System.nanoTime();
    try (Plan plan = Plan.tune(file.matrix(), options)) {
      double tuneSeconds = (System.nanoTime() - start) * 1e-9;
      Finish finish = tryInTurn(plan, given == null ? timesOnes(plan) : given);
      report(plan, finish, (System.nanoTime() - start) * 1e-9);
      if (page != null) {
        common.progress("writing " + page);
        Page report = new Page("Solving " + arguments.matrix);
        convergence.addTo(report, finish.attempt() + ": " + finish.result(), tolerance);
        new PlanReport(file, plan, options, Timings.measure(plan, options, tuneSeconds))
            .addTo(report);
        report.write(page);
      }
      return finish.result().converged() ? 0 : 1;
    }
  }

  private static double[] timesOnes(Plan plan) {
    double[] ones = new double[plan.cols()];
    double[] b = new double[plan.rows()];
    Arrays.fill(ones, 1);
    plan.multiply(ones, b);
    return b;
  }

  /** Returns the first attempt that converges, or else the one that came closest. */
  private Finish tryInTurn(Plan plan, double[] b) {
    Finish best = null;
    for (Attempt attempt : new Attempt(method, preconditioning).expand(plan.matrix())) {
      Solver solver = attempt.solver(plan, restart).tolerance(tolerance);
      if (maxIterations != null) {
        solver.maxIterations(maxIterations - iterations);
      }
      Convergence.Curve curve = convergence.start(attempt.toString());
      solver.listener(
          (i, residual) -> {
            curve.add(i, residual);
            common.progressNowAndThen(
                () -> String.format(Locale.ROOT, "iteration %d: residual %.3g", i, residual));
            return true;
          });
      double[] x = new double[plan.cols()];
      common.progress("solving by " + attempt);
      SolveResult result = solver.solve(b, x);
      common.progress(result.toString());
      iterations += result.iterations();
      if (best == null
          || result.converged()
          || Double.compare(result.residual(), best.result().residual()) < 0
          || best.result().iterations() == 0) {
        best = new Finish(attempt, result, () -> x);
      }
      if (result.converged() || (maxIterations != null && iterations >= maxIterations)) {
        break;
      }
    }
    return requireNonNull(best);
  }

  private void report(Plan plan, Finish finish, double seconds) throws IOException {
    SolveResult result = finish.result();
    Map<String, Object> fields = PlanArguments.describe(plan.matrix(), plan.explanation());
    fields.put("method", Attempt.label(finish.attempt().method()));
    fields.put("preconditioner", Attempt.label(finish.attempt().preconditioning()));
    fields.put("converged", result.converged());
    fields.put("outcome", result.outcome());
    fields.put("iterations", result.iterations());
    fields.put("residual", result.residual());
    fields.put("note", result.note());
    fields.put("seconds", seconds);
    String written = "";
    // A failed solve must not replace a good solution.
    if (output != null && (result.converged() || !Files.exists(output))) {
      MatrixFiles.writeVector(output, finish.x().get());
      written =
          (result.converged()
                  ? "\nwrote x to "
                  : "\nwrote the last iterate, which is no solution, to ")
              + output;
    } else if (output != null) {
      common.progress("left " + output + " as it was");
    }
    common.print(
        fields,
        String.format(
            Locale.ROOT,
            "%s: %s, in %.3f s with tuning%s",
            finish.attempt(),
            result,
            seconds,
            written));
  }
}
