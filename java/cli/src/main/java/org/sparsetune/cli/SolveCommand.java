package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Explanation;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.NodePositions;
import org.sparsetune.solver.NearNullSpace;
import org.sparsetune.solver.Outcome;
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
    AnyMatrixFile file = arguments.load(common);
    solving.takeRightHandSide(file, common);
    AnyMatrix matrix = AnyMatrix.of(file, solving.hasComplexLoads());
    long start = System.nanoTime();
    try (Solver solver = matrix.automatic(options)) {
      Equations equations =
          new LocalEquations(
              matrix, space == null ? solver : solver.nearNullSpace(space), options, space);
      Map<String, Object> fields = new LinkedHashMap<>();
      SolveReport report = solving.solveAll(equations, fields, start, common);
      // Explaining a plan tunes it, which a solve by factors has not needed.
      if (common.printsJson()) {
        fields.putAll(PlanArguments.describe(matrix.real(), explain(matrix, solver, options)));
      }
      int status = solving.finish(report, fields, common);
      if (page != null) {
        common.progress("writing " + page);
        draw(report, matrix, options, nodes).comments(file.comments()).write(page);
      }
      return status;
    }
  }

  /** A complex solver does not hand out its plan, so the same one is tuned again. */
  private static Explanation explain(AnyMatrix matrix, Solver solver, Options options) {
    Optional<Plan> own = solver.operator().asPlan();
    if (own.isPresent()) {
      return own.get().explanation();
    }
    try (AnyPlan plan = matrix.tune(options.keepsNumbering(true))) {
      return plan.explanation();
    }
  }

  private Page draw(
      SolveReport report, AnyMatrix given, Options options, @Nullable NodePositions nodes) {
    Page drawn = new Page("Solving " + arguments.matrix);
    report.addVerdictTo(drawn);
    CsrMatrix matrix = given.real();
    if (report.cases().stream().anyMatch(each -> each.result().outcome() == Outcome.SINGULAR)) {
      try (Solver solver = given.automatic(options)) {
        FreeMotion.find(solver, given.parts()).ifPresent(motion -> motion.addTo(drawn, nodes));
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
    return drawn;
  }
}
