package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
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
  private static final int MOST_DIMENSIONS = 3;

  @Mixin private Common common = new Common();
  @Mixin private PlanArguments arguments = new PlanArguments();
  @Mixin private Solving solving = new Solving();

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page, with the convergence curve and the multigrid's levels.")
  private @Nullable Path page;

  @Option(
      names = "--coordinates",
      paramLabel = "FILE",
      description =
          "A solid's nodes, each a row of 2 or 3 numbers. Multigrid converges faster with them.")
  private @Nullable Path coordinates;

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

  /** Takes a row for each node, or if there are more than three columns a column for each. */
  private static NearNullSpace readCoordinates(Path file) throws IOException {
    try (CsrMatrix table = MatrixFiles.readDense(file)) {
      boolean byRows = table.cols() <= MOST_DIMENSIONS;
      int dimensions = byRows ? table.cols() : table.rows();
      if (dimensions < 1 || dimensions > MOST_DIMENSIONS) {
        throw new IllegalArgumentException(
            "%s has %d x %d numbers, but a node has 1 to 3 coordinates"
                .formatted(file, table.rows(), table.cols()));
      }
      double[] flat = new double[Math.multiplyExact(table.rows(), table.cols())];
      Arrays.setAll(
          flat,
          k ->
              byRows
                  ? table.get(k / dimensions, k % dimensions)
                  : table.get(k % dimensions, k / dimensions));
      return NearNullSpace.ofCoordinates(dimensions, flat);
    }
  }

  @Override
  public Integer call() throws IOException {
    Options options = arguments.options(common);
    arguments.checkOutput(page);
    arguments.checkOutput(solving.output());
    solving.prepare(arguments.matrix, page, coordinates);
    NearNullSpace space = coordinates == null ? null : readCoordinates(coordinates);
    MatrixFile file = arguments.load(common);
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
