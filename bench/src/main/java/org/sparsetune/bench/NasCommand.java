package org.sparsetune.bench;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.sparsetune.CsrMatrix;
import org.sparsetune.FloatPlan;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.Survey;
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
    Problem problem = new Problem(matrix);
    Csr copy = Internals.copyOf(problem);
    Settings settings = Internals.settings(options);
    Survey survey = Survey.of(copy, settings);
    Target tuned = survey.target();
    // Rows that must be summed in order cannot be cut into panels of columns.
    Function<Boolean, Target> unfetched =
        ordered ->
            new Target(
                tuned.threads(),
                tuned.caches(),
                tuned.kernels(),
                tuned.inC(),
                tuned.precision(),
                tuned.taskEntries(),
                Target.Residence.SHARED_CACHE,
                false,
                ordered);
    Map<String, Recipe> schemes = new LinkedHashMap<>();
    schemes.put("plain OpenMP CSR", CsrFormat.BASELINE.recipe(survey.sample(), tuned));
    schemes.put("+ SIMD along rows", CsrFormat.UNROLLED.recipe(survey.sample(), tuned));
    schemes.put(
        "branch-free slices", SliceFormat.DIRECT.recipe(survey.sample(), unfetched.apply(true)));
    schemes.put(
        "+ column panels", SliceFormat.DIRECT.recipe(survey.sample(), unfetched.apply(false)));
    schemes.put("+ prefetched streams", SliceFormat.DIRECT.recipe(survey.sample(), tuned));
    schemes.forEach(
        (name, recipe) -> {
          long start = System.nanoTime();
          try (EncodedMatrix encoded = EncodedMatrix.encode(copy, recipe, settings.kernels())) {
            run(
                benchmark,
                name,
                since(start),
                new Unfused(
                    matrix.rows(),
                    matrix.cols(),
                    (x, y) -> {
                      try (Multiplication product = encoded.begin()) {
                        product.of(x, y).scaleAndAdd(1, 0);
                      }
                    }));
          }
        });
    copy.close();
    long start = System.nanoTime();
    try (Plan plan = Plan.tune(matrix, options)) {
      run(benchmark, "+ fused dot (default)", since(start), plan);
    }
    start = System.nanoTime();
    try (FloatPlan plan = FloatPlan.tune(matrix, options)) {
      run(benchmark, "single precision", since(start), plan.asOperator());
    }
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
