package org.sparsetune.bench;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.FloatPlan;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.matrix.Storages;
import org.sparsetune.internal.select.Candidate;
import org.sparsetune.internal.select.Survey;
import org.sparsetune.io.NasCg;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "nas-cg",
    description = "Times NAS CG with each scheme in turn, and on MKL. Tuning is inside each time.")
final class NasCommand implements Callable<Integer> {
  @Mixin private Roster roster = new Roster();

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Parameters(paramLabel = "CLASS", description = "S, W, A, B or C.")
  private String letter = "";

  private double first;

  /** An operator whose dot product is a pass of its own. */
  private record Unfused(int rows, int cols, BiConsumer<double[], double[]> product)
      implements LinearOperator {
    @Override
    public void multiply(double[] x, double[] y) {
      product.accept(x, y);
    }
  }

  @Override
  public Integer call() {
    NasCg benchmark = NasCg.of(letter);
    CsrMatrix matrix = benchmark.matrix();
    Options options = Options.defaults().threads(threads);
    Engine engine = Engines.choose(Backend.NATIVE).engine();
    Survey survey = new Survey(Storages.of(matrix), options, engine);
    Target tuned = survey.target();
    // Rows that must be summed in order cannot be cut into panels of columns.
    Function<Boolean, Target> unfetched =
        ordered ->
            new Target(
                tuned.threads(),
                tuned.caches(),
                tuned.layouts(),
                tuned.taskEntries(),
                Target.Residence.SHARED_CACHE,
                false,
                ordered);
    Map<String, Recipe> schemes = new LinkedHashMap<>();
    schemes.put("plain OpenMP CSR", Candidate.BASELINE.recipe(survey, tuned));
    schemes.put("+ SIMD along rows", Candidate.UNROLLED.recipe(survey, tuned));
    schemes.put("branch-free slices", Candidate.DIRECT.recipe(survey, unfetched.apply(true)));
    schemes.put("+ column panels", Candidate.DIRECT.recipe(survey, unfetched.apply(false)));
    schemes.put("+ prefetched streams", Candidate.DIRECT.recipe(survey, tuned));
    schemes.forEach(
        (name, recipe) -> {
          long start = System.nanoTime();
          try (Executable encoded = new Executable(Storages.of(matrix), recipe, engine)) {
            run(
                benchmark,
                name,
                since(start),
                new Unfused(
                    matrix.rows(), matrix.cols(), (x, y) -> encoded.multiply(1, x, 0, 0, y, 0)));
          }
        });
    long start = System.nanoTime();
    try (Plan plan = Plan.tune(matrix, options)) {
      run(benchmark, "+ fused dot (default)", since(start), plan);
    }
    start = System.nanoTime();
    try (FloatPlan plan = FloatPlan.tune(matrix, options)) {
      run(benchmark, "single precision", since(start), plan.asOperator());
    }
    Problem problem = new Problem(matrix);
    Contender mkl = roster.mkl().fastest(problem, threads);
    run(
        benchmark,
        "MKL",
        mkl.setupSeconds(),
        new Unfused(
            problem.rows,
            problem.cols,
            (x, y) -> {
              System.arraycopy(x, 0, problem.x, 0, x.length);
              mkl.multiply().run();
              System.arraycopy(problem.y, 0, y, 0, y.length);
            }));
    return 0;
  }

  private static double since(long start) {
    return (System.nanoTime() - start) * 1e-9;
  }

  private void run(NasCg benchmark, String name, double setupSeconds, LinearOperator operator) {
    NasCg.Result result = benchmark.run(operator, _ -> {});
    double seconds = setupSeconds + result.seconds();
    first = first == 0 ? seconds : first;
    System.out.printf(
        Locale.ROOT,
        "%-22s %7.2f s %5.2fx  %s%n",
        name,
        seconds,
        first / seconds,
        result.verified() ? "verified" : "unverified");
  }
}
