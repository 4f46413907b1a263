package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.SingularTriplets;
import org.sparsetune.solver.TruncatedSvd;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "svd", description = "Finds the largest singular values, or principal components.")
final class SvdCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();
  @Mixin private SearchArguments search = new SearchArguments();

  @Parameters(index = "0", paramLabel = "MATRIX", description = Common.MATRIX_HELP)
  private String matrix = "";

  @Option(
      names = "--largest",
      paramLabel = "K",
      required = true,
      description = "Find the K highest values.")
  private int count;

  @Option(
      names = "--subtract-means",
      description = "Take each column's mean from it, which gives the rows' principal components.")
  private boolean isCentred;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write the right vectors, each a column, " + Common.VECTOR_SUFFIXES)
  private @Nullable Path right;

  @Option(names = "--left", paramLabel = "FILE", description = "The same for the left vectors.")
  private @Nullable Path left;

  @Override
  public Integer call() throws IOException {
    SearchArguments.checkCount(count);
    search.checkOutputs(Arrays.asList(right, left), matrix);
    try (CsrMatrix a = common.load(matrix).matrix()) {
      TruncatedSvd svd =
          TruncatedSvd.of(a, search.options(common))
              .tolerance(search.tolerance)
              .maxIterations(search.maxIterations)
              .seed(search.seed)
              .listener(common::showIteration);
      long start = System.nanoTime();
      SingularTriplets found = (isCentred ? svd.subtractColumnMeans() : svd).largest(count);
      SpectrumReport report =
          new SpectrumReport(
              new SpectrumReport.Input(matrix, a.rows(), a.nonzeros()),
              "singular value",
              found.toString(),
              List.of(
                  isCentred
                      ? "The largest were sought, after each column's mean was taken from it."
                      : "The largest were sought."),
              found.outcome(),
              found.method(),
              found.iterations(),
              (System.nanoTime() - start) * 1e-9,
              found.values(),
              found.residuals(),
              isCentred ? found.explainedVarianceRatio() : new double[0]);
      search.write(
          common,
          right,
          "right vectors",
          found.right(),
          found.converged(),
          MatrixFiles::writeVectors);
      search.write(
          common, left, "left vectors", found.left(), found.converged(), MatrixFiles::writeVectors);
      Map<String, Object> more = new LinkedHashMap<>(Map.of("cols", a.cols()));
      if (isCentred) {
        more.put("explainedVariance", SpectrumReport.finite(found.explainedVariance()));
        more.put("explainedVarianceRatio", SpectrumReport.finite(found.explainedVarianceRatio()));
      }
      return search.finish(common, report, more);
    }
  }
}
