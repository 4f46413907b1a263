package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.NearNullSpace;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "solve",
    description = "Solves A x = b, or minimises the residual if A is not square.")
final class SolveCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();
  @Mixin private PlanArguments arguments = new PlanArguments();
  @Mixin private Solving solving = new Solving();
  @Mixin private Coordinates coordinates = new Coordinates();

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page, with the convergence curve and the multigrid's levels.")
  private @Nullable Path page;

  private record Local(Solver solver, Options options, @Nullable NearNullSpace space)
      implements Equations {
    @Override
    public Plan operator() {
      return solver.operator().asPlan().orElseThrow();
    }

    @Override
    public double[] diagonal() {
      return operator().matrix().diagonal();
    }

    @Override
    public boolean isSymmetric() {
      return operator().matrix().isSymmetric(ROUNDING);
    }

    @Override
    public Optional<Solver> automatic() {
      return Optional.of(solver);
    }

    @Override
    public DirectSolver factorise(DoubleConsumer progress) {
      return DirectSolver.builder(operator().matrix())
          .options(options)
          .progress(progress)
          .factorise();
    }

    @Override
    public Preconditioner preconditioner(String name) {
      CsrMatrix matrix = operator().matrix();
      return switch (name) {
        case "ic0" -> Preconditioner.ic0(matrix, options);
        case "saddle" -> Preconditioner.saddlePoint(matrix, options);
        case "ilu0" -> Preconditioner.ilu0(matrix, options);
        default ->
            space == null
                ? Preconditioner.amg(matrix, options)
                : Preconditioner.amg(matrix, space, options);
      };
    }
  }

  @Override
  public Integer call() throws IOException {
    // The direct method multiplies only to make b, which no tuning would repay.
    Options options =
        solving.isDirect() ? arguments.options(common).expectedCalls(1) : arguments.options(common);
    arguments.checkOutput(page);
    arguments.checkOutput(solving.output());
    solving.prepare(arguments.matrix, page, coordinates.file);
    NearNullSpace space = coordinates.read();
    MatrixFile file = arguments.load(common);
    solving.takeRightHandSide(file, common);
    long start = System.nanoTime();
    try (Solver solver = Solver.auto(file.matrix(), options)) {
      Local equations =
          new Local(space == null ? solver : solver.nearNullSpace(space), options, space);
      Plan plan = equations.operator();
      double tuneSeconds = (System.nanoTime() - start) * 1e-9;
      int status =
          solving.run(
              equations, PlanArguments.describe(file.matrix(), plan.explanation()), start, common);
      if (page != null) {
        common.progress("writing " + page);
        Page report = new Page("Solving " + arguments.matrix);
        solving.addTo(report);
        new PlanReport(file, plan, options, Timings.measure(plan, options, tuneSeconds))
            .addTo(report);
        report.write(page);
      }
      return status;
    }
  }
}
