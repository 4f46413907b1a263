package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.Options;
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
    AnyVectors x = AnyVectors.of(List.of(MatrixFiles.readComplexVector(input)));
    AnyMatrix matrix = AnyMatrix.of(arguments.load(common), x.isComplex());
    int parts = matrix.parts();
    int rows = matrix.real().rows();
    x = x.fit(input, matrix.real().cols(), "columns", common);
    try (AnyPlan plan = matrix.tune(options)) {
      double[] y = new double[parts * rows];
      plan.multiply(x.withParts(parts).getFirst(), y);
      new AnyVectors(List.of(y), parts).write(output);
      Map<String, Object> fields = PlanArguments.describe(matrix.real(), plan.explanation());
      fields.put("out", output.toString());
      common.print(fields, "wrote " + rows + " entries to " + output);
    }
    return 0;
  }
}
