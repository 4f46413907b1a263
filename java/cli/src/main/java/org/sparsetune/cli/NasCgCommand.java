package org.sparsetune.cli;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.FloatPlan;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.NasCg;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "nas-cg", description = "Runs the CG benchmark of the NAS Parallel Benchmarks.")
final class NasCgCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();

  @Parameters(paramLabel = "CLASS", description = "S, W, A, B, C or D.")
  private String letter = "";

  @Option(
      names = {"--f32", "--float"},
      description = "Multiply in single precision, which the official rule does not verify.")
  private boolean single;

  @Override
  public Integer call() {
    NasCg benchmark = NasCg.of(letter);
    Options options =
        Options.defaults().threads(common.threads).expectedCalls(benchmark.multiplies());
    common.progress("generating class " + benchmark.name());
    CsrMatrix matrix = benchmark.matrix();
    long start = System.nanoTime();
    if (single) {
      try (FloatPlan plan = FloatPlan.tune(matrix, options)) {
        return run(
            benchmark,
            plan.asOperator(),
            PlanArguments.describe(matrix, plan.explanation()),
            start);
      }
    }
    try (Plan plan = Plan.tune(matrix, options)) {
      return run(benchmark, plan, PlanArguments.describe(matrix, plan.explanation()), start);
    }
  }

  private int run(
      NasCg benchmark, LinearOperator operator, Map<String, Object> fields, long start) {
    double tuneSeconds = (System.nanoTime() - start) * 1e-9;
    NasCg.Result result =
        benchmark.run(
            operator,
            i ->
                common.progressNowAndThen(
                    () -> "iteration " + i + " of " + benchmark.iterations()));
    boolean verified = result.verified() && !single;
    String verdict =
        single
            ? "unverified: the official rule is for double precision"
            : verified ? "verified" : "NOT verified";
    fields.put("class", benchmark.name());
    fields.put("precision", single ? "f32" : "f64");
    fields.put("zeta", result.zeta());
    fields.put("residual", result.residual());
    fields.put("verified", verified);
    fields.put("seconds", result.seconds());
    fields.put("tuneSeconds", tuneSeconds);
    fields.put("mops", result.mops());
    common.print(
        fields,
        String.format(
            Locale.ROOT,
            """
        zeta:     %.13f, %s
        residual: %.3g
        time:     %.3f s, after %.3f s of tuning
        Mop/s:    %.0f
        Mop/s is millions of operations a second in CG, so more is faster; zeta must match NAS's own value.\
        """,
            result.zeta(),
            verdict,
            result.residual(),
            result.seconds(),
            tuneSeconds,
            result.mops()));
    return verified ? 0 : 1;
  }
}
