package org.sparsetune.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.Selector;
import org.sparsetune.adapters.MtjMatrix;
import org.sparsetune.internal.runtime.Stopwatch;
import org.sparsetune.io.Generators;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "solve",
    description =
        "Times CG to 1e-8, with its set-up, beside MKL, MTJ and EJML; and a value update.")
final class SolveCommand implements Callable<Integer> {
  @Mixin private Roster roster = new Roster();

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--rounds", description = "Solves for each contender; the best counts.")
  private int rounds = 2;

  @Option(
      names = "--margin",
      description =
          "Set each diagonal entry to this much more than the rest of its row, which makes the generated meshes hard to solve.")
  private double margin = -1;

  @Parameters(
      paramLabel = "MATRIX",
      arity = "1..*",
      description = "Positive definite files or generators.")
  private List<String> sources = List.of();

  @Override
  public Integer call() throws IOException {
    Options options = Options.defaults().threads(threads);
    for (int i = 0; i < 10; i++) {
      for (String name : List.of("gen:poisson3d:20", "gen:stencil27:20", "gen:mesh3:12")) {
        race(new Problem(Generators.generate(name)), options);
      }
    }
    for (String source : sources) {
      Problem problem = new Problem(withMargin(new Suites.Member("", source).load()));
      System.out.printf(
          Locale.ROOT,
          "%s%n%s  a value update takes %.1f plain CSR multiplies%n",
          source,
          race(problem, options),
          updateCost(problem, options));
    }
    return 0;
  }

  private CsrMatrix withMargin(CsrMatrix matrix) {
    if (margin < 0) {
      return matrix;
    }
    Problem p = new Problem(matrix);
    for (int row = 0; row < p.rows; row++) {
      int diagonal = Arrays.binarySearch(p.colIdx, p.rowPtr[row], p.rowPtr[row + 1], row);
      p.values[diagonal] = 0;
      p.values[diagonal] =
          margin + Arrays.stream(p.values, p.rowPtr[row], p.rowPtr[row + 1]).map(Math::abs).sum();
    }
    return matrix.withValues(p.values);
  }

  /** Returns a solve's iterations. */
  private interface Entry {
    int solve(double[] b, double[] x);
  }

  private String race(Problem problem, Options options) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    entries.put(
        "sparsetune",
        (b, x) -> {
          try (Plan plan = Plan.tune(problem.matrix, options);
              Solver solver = Solver.cg(plan)) {
            return solver.tolerance(PeerCg.TOLERANCE).solve(b, x).orThrow().iterations();
          }
        });
    // MKL gets its fastest variant and its copy of the matrix for nothing, and pays to optimise.
    Contender mkl = roster.mkl().fastest(problem, threads);
    entries.put("mkl", (b, x) -> PeerCg.solve(problem, mkl.multiply(), roster.mkl(), b, x));
    entries.put("mtj", (b, x) -> MtjCg.solve(MtjMatrix.toCompRow(problem.matrix), b, x));
    Contender ejml = JvmPeers.ejml(problem).getLast();
    entries.put("ejml", (b, x) -> PeerCg.solve(problem, ejml.multiply(), PeerCg.EJML, b, x));
    double[] b = new SplittableRandom(1).doubles(problem.rows).toArray();
    StringBuilder lines = new StringBuilder();
    double ours = 0;
    for (Map.Entry<String, Entry> entry : entries.entrySet()) {
      double best = Double.POSITIVE_INFINITY;
      double[] x = new double[b.length];
      int iterations = 0;
      for (int round = 0; round < rounds; round++) {
        Arrays.fill(x, 0);
        long start = System.nanoTime();
        iterations = entry.getValue().solve(b, x);
        best =
            Math.min(
                best,
                (System.nanoTime() - start) * 1e-9
                    + (entry.getKey().equals("mkl") ? mkl.setupSeconds() : 0));
      }
      ours = ours == 0 ? best : ours;
      lines.append(
          String.format(
              Locale.ROOT,
              "  %-10s %5d iterations %8.3f s %6.2fx  residual %.1e%n",
              entry.getKey(),
              iterations,
              best,
              best / ours,
              residual(problem, b, x)));
    }
    mkl.close().run();
    return lines.toString();
  }

  private static double residual(Problem problem, double[] b, double[] x) {
    System.arraycopy(x, 0, problem.x, 0, x.length);
    JvmPeers.loop(problem, 1).multiply().run();
    PeerCg.EJML.axpby(1, b, -1, problem.y);
    return Math.sqrt(PeerCg.EJML.dot(problem.y, problem.y) / PeerCg.EJML.dot(b, b));
  }

  private static double updateCost(Problem problem, Options options) {
    double[] doubled = Arrays.stream(problem.values).map(value -> 2 * value).toArray();
    try (Plan plan = Plan.tune(problem.matrix, options)) {
      return Stopwatch.best(20, () -> plan.withValues(doubled).close())
          / TuningCommand.multiplySeconds(problem, options.selector(Selector.BASELINE));
    }
  }
}
