package org.sparsetune.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Features;
import org.sparsetune.Options;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.internal.bytes.WholeFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tune", description = "Tunes a matrix and times it beside plain CSR.")
final class TuneCommand implements Callable<Integer> {

  @Mixin private Common common = new Common();
  @Mixin private PlanArguments arguments = new PlanArguments();

  @Option(names = "--calls", paramLabel = "N", description = "How many multiplies to tune for.")
  private long calls = Options.defaults().expectedCalls();

  @Option(names = "--report", paramLabel = "FILE", description = "Write an HTML page on the plan.")
  private @Nullable Path page;

  @Option(
      names = "--save-recipe",
      paramLabel = "FILE",
      description = "Write the recipe, for --recipe.")
  private @Nullable Path saved;

  @Override
  public Integer call() throws IOException {
    Options options = arguments.options(common).expectedCalls(calls);
    arguments.checkOutput(page);
    arguments.checkOutput(saved, page);
    AnyMatrixFile file = arguments.load(common);
    AnyMatrix matrix = AnyMatrix.of(file);
    long start = System.nanoTime();
    try (AnyPlan plan = matrix.tune(options)) {
      Timings timings = Timings.measure(matrix, plan, options, (System.nanoTime() - start) * 1e-9);
      if (saved != null) {
        WholeFile.write(saved, bytes -> bytes.write((plan.savedRecipe() + "\n").getBytes(UTF_8)));
      }
      if (page != null) {
        common.progress("timing the other recipes for " + page);
        Page report = new Page("Tuning " + arguments.matrix);
        new PlanReport(matrix, plan, options, timings).addTo(report);
        report.comments(file.comments()).write(page);
      }
      print(matrix, plan, timings);
    }
    return 0;
  }

  private void print(AnyMatrix matrix, AnyPlan plan, Timings timings) {
    Map<String, Object> fields = PlanArguments.describe(matrix.real(), plan.explanation());
    fields.put("features", Features.of(matrix.real()));
    fields.put("tuneSeconds", timings.tuneSeconds());
    fields.put("multiplySeconds", timings.multiplySeconds());
    fields.put("baselineSeconds", timings.baselineSeconds());
    fields.put("breakEvenCalls", timings.breakEvenCalls());
    common.print(fields, timings.describe(matrix, plan));
  }
}
