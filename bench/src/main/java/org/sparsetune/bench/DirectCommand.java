package org.sparsetune.bench;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.MathArrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "direct",
    description =
        "Times Solver.auto beside SciPy's splu for a random solution, and fails if its x is wrong.")
final class DirectCommand implements Callable<Integer> {
  private static final double LARGEST_ERROR = 1e-3;
  private static final int ROUNDS = 3;

  /** Prints the least seconds to factorise and solve, and the largest error. */
  private static final String SPLU =
      """
      import sys, time, numpy as np, scipy.sparse as sp, scipy.sparse.linalg as la
      read = lambda name, kind="f8": np.fromfile(f"{sys.argv[1]}/{name}", kind)
      b, x = read("b"), read("x")
      a = sp.csr_array((read("a0"), read("a1", "i4"), read("a2", "i4")), (len(b), len(b))).tocsc()
      def solve():
          start = time.perf_counter()
          found = la.splu(a).solve(b)
          return time.perf_counter() - start, abs(found - x).max()
      print(*min(solve() for _ in range(int(sys.argv[2]))))
      """;

  @Parameters(index = "0", paramLabel = "FOLDER", description = "A folder of matrices.")
  private Path folder = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "A tab-separated table whose column 'name' lists the nonsingular matrices.")
  private Path table = Path.of("");

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "A Python with SciPy. Without it splu does not run.")
  private @Nullable String python;

  @Option(names = "--seed", description = "Of the solutions (default: 1).")
  private long seed = 1;

  private record Solved(double seconds, double error) {
    static Solved parse(String line) {
      String[] cells = line.split(" ", -1);
      return new Solved(Double.parseDouble(cells[0]), Double.parseDouble(cells[1]));
    }

    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%7.4f s %7.1e", seconds, error);
    }
  }

  /** A matrix with a solution between 1 and 2 in each entry. */
  private static final class Posed {
    final CsrMatrix matrix;
    final double[] solution;
    final double[] b;

    Posed(Path file, long seed) throws IOException {
      matrix = MatrixFiles.read(file);
      solution = new SplittableRandom(seed).doubles(matrix.cols(), 1, 2).toArray();
      b = new double[matrix.rows()];
      try (Plan plan = Plan.tune(matrix)) {
        plan.multiply(solution, b);
      }
    }

    Solved since(long start, double[] x) {
      return new Solved((System.nanoTime() - start) * 1e-9, MathArrays.distanceInf(x, solution));
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println("# " + Hardware.current());
    List<Map<String, String>> rows = Manifest.table(table);
    // The first pass warms the JVM.
    for (Map<String, String> row : rows) {
      solve(new Posed(Manifest.file(folder, row), seed), new StringBuilder());
    }
    List<Solved> own = new ArrayList<>();
    List<Solved> splu = new ArrayList<>();
    for (Map<String, String> row : rows) {
      Path file = Manifest.file(folder, row);
      Posed posed = new Posed(file, seed);
      StringBuilder steps = new StringBuilder();
      own.add(
          Stream.generate(() -> solve(posed, steps))
              .limit(ROUNDS)
              .min(Comparator.comparingDouble(Solved::seconds))
              .orElseThrow());
      String line = String.format(Locale.ROOT, "%-22s %s", row.get("name"), own.getLast());
      if (python != null) {
        splu.add(splu(python, posed));
        line += "  splu " + splu.getLast();
      }
      System.out.println(line + "  " + steps);
    }
    summarise("sparsetune", own);
    summarise("splu", splu);
    return own.stream().allMatch(each -> each.error < LARGEST_ERROR) ? 0 : 1;
  }

  private static Solved solve(Posed posed, StringBuilder steps) {
    double[] x = new double[posed.b.length];
    long start = System.nanoTime();
    try (Solver solver = Solver.auto(posed.matrix)) {
      boolean converged = solver.solve(posed.b, x).converged();
      Solved solved = posed.since(start, x);
      steps.setLength(0);
      solver
          .explanation()
          .attempts()
          .forEach(
              step -> steps.append("%s (%d); ".formatted(step.name(), step.result().iterations())));
      return converged ? solved : new Solved(solved.seconds, Double.NaN);
    }
  }

  private static Solved splu(String python, Posed posed) throws IOException, InterruptedException {
    try (RawFiles files = new RawFiles()) {
      files.write("a", new Problem(posed.matrix));
      files.write("b", MemorySegment.ofArray(posed.b));
      files.write("x", MemorySegment.ofArray(posed.solution));
      return Solved.parse(
          Processes.output(
              List.of(python, "-c", SPLU, files.folder.toString(), String.valueOf(ROUNDS))));
    }
  }

  private static void summarise(String name, List<Solved> all) {
    if (!all.isEmpty()) {
      double[] seconds = all.stream().mapToDouble(Solved::seconds).toArray();
      System.out.printf(
          Locale.ROOT,
          "%s: %d of %d within %s; seconds: geometric mean %.4f, mean %.3f, most %.2f%n",
          name,
          all.stream().filter(each -> each.error < LARGEST_ERROR).count(),
          all.size(),
          LARGEST_ERROR,
          StatUtils.geometricMean(seconds),
          StatUtils.mean(seconds),
          StatUtils.max(seconds));
    }
  }
}
