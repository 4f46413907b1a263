package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFile;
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

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page, with the convergence curve.")
  private @Nullable Path page;

  private record Local(Plan operator) implements Equations {
    @Override
    public double[] diagonal() {
      return operator.matrix().diagonal();
    }

    @Override
    public boolean isSymmetric() {
      return operator.matrix().isSymmetric(ROUNDING);
    }

    @Override
    public Optional<CsrMatrix> matrix() {
      return Optional.of(operator.matrix());
    }
  }

  @Override
  public Integer call() throws IOException {
    Options options = arguments.options(common);
    solving.prepare(arguments.matrix, page);
    MatrixFile file = arguments.load(common);
    long start = System.nanoTime();
    try (Plan plan = Plan.tune(file.matrix(), options)) {
      double tuneSeconds = (System.nanoTime() - start) * 1e-9;
      int status =
          solving.run(
              new Local(plan),
              PlanArguments.describe(file.matrix(), plan.explanation()),
              start,
              common);
      if (page != null) {
        common.progress("writing " + page);
        Page report = new Page("Solving " + arguments.matrix);
        solving.addCurveTo(report);
        new PlanReport(file, plan, options, Timings.measure(plan, options, tuneSeconds))
            .addTo(report);
        report.write(page);
      }
      return status;
    }
  }
}
