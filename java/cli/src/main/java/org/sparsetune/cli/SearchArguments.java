package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Option;

/** The options and the output that {@code eigs} and {@code svd} share. */
final class SearchArguments {
  @Option(names = "--tol", description = "The relative residual to reach (default: 1e-8).")
  double tolerance = 1e-8;

  @Option(names = "--max-iterations", paramLabel = "N", description = "Default: 10000.")
  int maxIterations = 10_000;

  @Option(names = "--seed", paramLabel = "N", description = "Of the random start (default: 0).")
  long seed;

  @Option(names = "--backend", description = Common.BACKEND_HELP)
  private Backend backend = Backend.AUTO;

  @Option(names = "--reproducible", description = "Give the same bits on every machine.")
  private boolean reproducible;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page, with the verdict and a plot of the values.")
  private @Nullable Path page;

  private final StringBuilder written = new StringBuilder();

  /** Writes some vectors, each as a column. */
  interface VectorWriter {
    void write(Path file, double[][] vectors) throws IOException;
  }

  static int checkCount(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("K must be at least 1, but is " + count);
    }
    return count;
  }

  Options options(Common common) {
    return Options.defaults().threads(common.threads).backend(backend).reproducible(reproducible);
  }

  /** Refuses files for vectors, or a report, that would replace an input or each other. */
  void checkOutputs(List<@Nullable Path> vectorFiles, @Nullable Object... inputs)
      throws IOException {
    Common.checkOutput(page, inputs);
    for (int k = 0; k < vectorFiles.size(); k++) {
      Path file = vectorFiles.get(k);
      Common.checkOutput(file, inputs);
      Common.checkOutput(file, page);
      Common.checkOutput(file, vectorFiles.subList(0, k).toArray());
      if (file != null) {
        MatrixFiles.checkVectorName(file);
      }
    }
  }

  /** Writes vectors if a file was named. A failed search must not replace good ones. */
  void write(
      Common common,
      @Nullable Path file,
      String name,
      double[][] vectors,
      boolean converged,
      VectorWriter writer)
      throws IOException {
    if (file == null) {
      return;
    }
    if (vectors.length == 0) {
      common.warn("there are no " + name + " to write to " + file);
    } else if (converged || !Files.exists(file)) {
      writer.write(file, vectors);
      written.append(
          "\nwrote the %s%s to %s".formatted(converged ? "" : "unfinished ", name, file));
    } else {
      common.warn("left " + file + " as it was");
    }
  }

  /** Prints the result with some more fields, writes any report, and returns the exit status. */
  int finish(Common common, SpectrumReport report, Map<String, Object> more) throws IOException {
    if (page != null) {
      report.page().write(page);
      written.append("\nwrote the report to ").append(page);
    }
    Map<String, Object> fields = report.fields();
    fields.putAll(more);
    common.print(fields, report.text() + written);
    return report.converged() ? 0 : 1;
  }
}
