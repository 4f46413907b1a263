package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "multiply", description = "Writes y = A x.")
final class MultiplyCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();
  @Mixin private PlanArguments arguments = new PlanArguments();

  @Option(names = "--x", required = true, paramLabel = "FILE", description = "The vector x.")
  private Path input = Path.of("");

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "Where to write y, " + Common.VECTOR_SUFFIXES)
  private Path output = Path.of("");

  @Override
  public Integer call() throws IOException {
    Options options = arguments.options(common).expectedCalls(1);
    arguments.checkOutput(output, input);
    MatrixFiles.checkVectorName(output);
    double[] x = MatrixFiles.readVector(input);
    CsrMatrix matrix = arguments.load(common).matrix();
    x = common.fit(input, x, matrix.cols(), "columns");
    try (Plan plan = Plan.tune(matrix, options)) {
      double[] y = new double[matrix.rows()];
      plan.multiply(x, y);
      MatrixFiles.writeVector(output, y);
      Map<String, Object> fields = PlanArguments.describe(matrix, plan.explanation());
      fields.put("out", output.toString());
      common.print(fields, "wrote " + y.length + " entries to " + output);
    }
    return 0;
  }
}
