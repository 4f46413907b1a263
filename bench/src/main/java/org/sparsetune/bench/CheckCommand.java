package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.MatrixFormatException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Checks each file of a manifest on every back end, and each plan's size.")
final class CheckCommand implements Callable<Integer> {
  private static final double TOLERANCE = 1e-12;

  @Parameters(paramLabel = "FOLDER", description = "A folder of matrices with a MANIFEST.tsv.")
  private Path folder = Path.of("");

  @Override
  public Integer call() throws IOException {
    int passed = 0;
    int failed = 0;

    for (Map<String, String> row : Manifest.read(folder)) {
      Path file = Manifest.file(folder, row);

      List<String> faults = faults(file, row);
      faults.forEach(fault -> System.out.println(file.getFileName() + ": " + fault));
      passed += faults.isEmpty() ? 1 : 0;
      failed += faults.isEmpty() ? 0 : 1;
    }
    System.out.printf("%d passed, %d failed%n", passed, failed);
    return failed == 0 && passed > 0 ? 0 : 1;
  }

  private static List<String> faults(Path file, Map<String, String> row) throws IOException {
    String expected = row.getOrDefault("expect", "ok");
    CsrMatrix matrix;
    try {
      matrix = MatrixFiles.read(file);
    } catch (MatrixFormatException e) {
      boolean asComplex = String.valueOf(e.getMessage()).contains("is complex");
      return expected.equals(asComplex ? "complex" : "invalid") ? List.of() : List.of(e.toString());
    }
    if (!expected.equals("ok")) {
      return List.of("was read, but is " + expected);
    }
    List<String> faults = new ArrayList<>();
    if (matrix.nonzeros() != number(row, "nnz")) {
      faults.add("has " + matrix.nonzeros() + " nonzeros, not " + row.get("nnz"));
    }
    for (Backend backend : List.of(Backend.NATIVE, Backend.VECTOR, Backend.SCALAR)) {
      try (Plan plan = Plan.tune(matrix, Options.defaults().backend(backend))) {
        checkPlan(matrix, plan, row, fault -> faults.add(backend + " " + fault));
      }
    }
    return faults;
  }

  private static void checkPlan(
      CsrMatrix matrix, Plan plan, Map<String, String> row, Consumer<String> fault) {
    Problem problem = new Problem(matrix);
    plan.multiply(problem.x, problem.y);
    double sum = Arrays.stream(problem.y).sum();
    double norm = Math.sqrt(Arrays.stream(problem.y).map(v -> v * v).sum());
    // Sums cancel, so rounding is judged against the size of the terms.
    double allowed = TOLERANCE * Arrays.stream(problem.values).map(Math::abs).sum();
    if (!(Math.abs(sum - number(row, "sum_y")) <= allowed
        && Math.abs(norm - number(row, "norm2_y")) <= allowed)) {
      fault.accept("gives sum " + sum + " and norm " + norm);
    }
    double mostBytes = 1.1 * (12.0 * matrix.nonzeros() + 8.0 * matrix.rows()) + (64 << 10);
    if (plan.explanation().bytes() > mostBytes
        && !plan.explanation().recipe().startsWith("two-phase")) {
      fault.accept("holds " + plan.explanation().bytes() + " bytes, over " + (long) mostBytes);
    }
  }

  private static double number(Map<String, String> row, String column) {
    return Double.parseDouble(requireNonNull(row.get(column), column));
  }
}
