package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "accuracy",
    description =
        "Solves for b = A times ones by every method and preconditioner, and fails if a solve"
            + " converges to a wrong x.")
final class AccuracyCommand implements Callable<Integer> {
  private static final double LARGEST_ERROR = 0.05;

  @Parameters(index = "0", paramLabel = "FOLDER", description = "A folder of matrices.")
  private Path folder = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "A tab-separated table whose column 'name' lists the nonsingular matrices.")
  private Path table = Path.of("");

  @Option(names = "--seconds", description = "When to cancel a solve (default: 5).")
  private double seconds = 5;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  private int solves;
  private int converged;
  private int wrong;
  private double largestError;

  @Override
  public Integer call() throws IOException {
    for (Map<String, String> row : Manifest.table(table)) {
      String name = requireNonNull(row.get("name"), "the table has no column 'name'");
      CsrMatrix matrix = MatrixFiles.read(Manifest.file(folder, row));
      try (Plan plan = Plan.tune(matrix, Options.defaults().threads(threads))) {
        double[] ones = new double[matrix.cols()];
        double[] b = new double[matrix.rows()];
        Arrays.fill(ones, 1);
        plan.multiply(ones, b);
        solvers(matrix, plan).forEach((method, solver) -> check(name, method, solver, b));
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%d of %d solves converged, with errors up to %.2g; %d are off by more than %s%n",
        converged,
        solves,
        largestError,
        wrong,
        LARGEST_ERROR);
    return wrong == 0 && converged > 0 ? 0 : 1;
  }

  private static Map<String, Supplier<Solver>> solvers(CsrMatrix matrix, Plan plan) {
    Map<String, Supplier<Solver>> methods = new LinkedHashMap<>();
    if (matrix.isSymmetric(1e-12)) {
      methods.put("cg", () -> Solver.cg(plan));
    }
    methods.put("bicgstab", () -> Solver.bicgstab(plan));
    methods.put("gmres", () -> Solver.gmres(plan));
    Preconditioner jacobi = Preconditioner.jacobi(matrix);
    Map<String, Supplier<Solver>> solvers = new LinkedHashMap<>();
    methods.forEach(
        (name, method) -> {
          Preconditioner factors =
              name.equals("cg") ? Preconditioner.ic0(matrix) : Preconditioner.ilu0(matrix);
          solvers.put(name, method);
          solvers.put(name + ", jacobi", () -> method.get().preconditioner(jacobi));
          solvers.put(name + ", factors", () -> method.get().preconditioner(factors));
        });
    solvers.put("lsqr", () -> Solver.lsqr(plan));
    return solvers;
  }

  private void check(String matrix, String method, Supplier<Solver> maker, double[] b) {
    long start = System.nanoTime();
    double[] x = new double[b.length];
    SolveResult result;
    try (Solver solver = maker.get()) {
      result = solver.listener((_, _) -> System.nanoTime() - start < seconds * 1e9).solve(b, x);
    }
    double error = Arrays.stream(x).map(entry -> Math.abs(entry - 1)).max().orElse(0);
    boolean isWrong = result.converged() && !(error <= LARGEST_ERROR);
    solves++;
    converged += result.converged() ? 1 : 0;
    wrong += isWrong ? 1 : 0;
    largestError = Math.max(largestError, result.converged() ? error : 0);
    System.out.printf(
        Locale.ROOT,
        "%-22s %-18s error %7.1e %s %s%n",
        matrix,
        method,
        error,
        isWrong ? "WRONG" : "     ",
        result);
  }
}
