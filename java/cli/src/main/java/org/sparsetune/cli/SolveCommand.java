package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.NodePositions;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.NearNullSpace;
import org.sparsetune.solver.Outcome;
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
      description = "Write an HTML page, with the verdict and what each step did.")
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
    public double[] rowSums() {
      return operator().matrix().rowSums();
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
    // The direct method does not multiply, so no tuning would be repaid.
    Options options =
        solving.isDirect() ? arguments.options(common).expectedCalls(1) : arguments.options(common);
    arguments.checkOutput(page);
    arguments.checkOutput(solving.output());
    solving.prepare(arguments.matrix, page, coordinates.file);
    NodePositions nodes = coordinates.positions();
    NearNullSpace space = Coordinates.rigidMotions(nodes);
    MatrixFile file = arguments.load(common);
    solving.takeRightHandSide(file, common);
    long start = System.nanoTime();
    try (Solver solver = Solver.auto(file.matrix(), options)) {
      Local equations =
          new Local(space == null ? solver : solver.nearNullSpace(space), options, space);
      Map<String, Object> fields = new LinkedHashMap<>();
      SolveReport report = solving.solveAll(equations, fields, start, common);
      // Explaining a plan tunes it, which a solve by factors has not needed.
      if (common.printsJson()) {
        fields.putAll(PlanArguments.describe(file.matrix(), equations.operator().explanation()));
      }
      int status = solving.finish(report, fields, common);
      if (page != null) {
        common.progress("writing " + page);
        draw(report, file, options, nodes).write(page);
      }
      return status;
    }
  }

  private Page draw(
      SolveReport report, MatrixFile file, Options options, @Nullable NodePositions nodes) {
    Page drawn = new Page("Solving " + arguments.matrix);
    report.addVerdictTo(drawn);
    CsrMatrix matrix = file.matrix();
    if (report.cases().stream().anyMatch(each -> each.result().outcome() == Outcome.SINGULAR)) {
      try (Solver solver = Solver.auto(matrix, options)) {
        FreeMotion.find(solver).ifPresent(motion -> motion.addTo(drawn, nodes));
      }
    }
    report.addDetailsTo(drawn);

    drawn
        .section(
            "The matrix",
            String.format(
                Locale.ROOT,
                "It is %,d x %,d, with %,d stored entries. The report of tune shows how fast it multiplies.",
                matrix.rows(),
                matrix.cols(),
                matrix.nonzeros()))
        .add(new SparsityPicture(matrix, List.of()).draw());
    return drawn.comments(file.comments());
  }
}
