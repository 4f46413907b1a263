package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Eigenpairs;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.NearNullSpace;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "eigs",
    description = "Finds the smallest or largest eigenvalues of a symmetric matrix.")
final class EigsCommand implements Callable<Integer> {
  private static final class End {
    @Option(names = "--smallest", paramLabel = "K", description = "Find the K lowest values.")
    @Nullable Integer smallest;

    @Option(names = "--largest", paramLabel = "K", description = "Find the K highest values.")
    @Nullable Integer largest;
  }

  @Mixin private Common common = new Common();
  @Mixin private Coordinates coordinates = new Coordinates();

  @Parameters(index = "0", paramLabel = "MATRIX", description = Common.MATRIX_HELP)
  private String matrix = "";

  @ArgGroup(multiplicity = "1")
  private End end = new End();

  @Option(names = "--mass", paramLabel = "FILE", description = "The matrix M of A x = lambda M x.")
  private @Nullable String mass;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write the vectors, each a column, " + Common.VECTOR_SUFFIXES)
  private @Nullable Path output;

  @Option(names = "--tol", description = "The relative residual to reach (default: 1e-8).")
  private double tolerance = 1e-8;

  @Option(names = "--max-iterations", paramLabel = "N", description = "Default: 10000.")
  private @Nullable Integer maxIterations;

  @Option(names = "--seed", paramLabel = "N", description = "Of the random start (default: 0).")
  private long seed;

  @Option(names = "--backend", description = Common.BACKEND_HELP)
  private Backend backend = Backend.AUTO;

  @Option(names = "--reproducible", description = "Give the same bits on every machine.")
  private boolean reproducible;

  @Override
  public Integer call() throws IOException {
    int count = end.smallest != null ? end.smallest : requireNonNull(end.largest);
    if (count < 1) {
      throw new IllegalArgumentException("K must be at least 1, but is " + count);
    }
    Options options =
        Options.defaults().threads(common.threads).backend(backend).reproducible(reproducible);
    Common.checkOutput(output, matrix, mass, coordinates.file);
    if (output != null) {
      MatrixFiles.checkVectorName(output);
    }
    NearNullSpace space = coordinates.read();
    try (CsrMatrix m = mass == null ? null : common.load(mass).matrix();
        CsrMatrix a = common.load(matrix).matrix()) {
      Eigensolver solver =
          Eigensolver.of(a, options)
              .tolerance(tolerance)
              .seed(seed)
              .listener(common::showIteration);
      solver = m == null ? solver : solver.mass(m);
      solver = space == null ? solver : solver.nearNullSpace(space);
      solver = maxIterations == null ? solver : solver.maxIterations(maxIterations);
      long start = System.nanoTime();
      Eigenpairs pairs = end.smallest != null ? solver.smallest(count) : solver.largest(count);
      report(a, pairs, (System.nanoTime() - start) * 1e-9);
      return pairs.converged() ? 0 : 1;
    }
  }

  private void report(CsrMatrix a, Eigenpairs pairs, double seconds) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("rows", a.rows());
    fields.put("nonzeros", a.nonzeros());
    fields.put("method", pairs.method());
    fields.put("converged", pairs.converged());
    fields.put("outcome", pairs.outcome());
    fields.put("iterations", pairs.iterations());
    fields.put("values", finite(pairs.values()));
    fields.put("residuals", finite(pairs.residuals()));
    fields.put("seconds", seconds);
    StringBuilder text =
        new StringBuilder(
            String.format(Locale.ROOT, "%s, in %.3f s\n%22s  residual", pairs, seconds, "value"));
    for (int j = 0; j < pairs.values().length; j++) {
      text.append(
          String.format(Locale.ROOT, "\n%22.14g  %.1e", pairs.values()[j], pairs.residuals()[j]));
    }
    // A failed search must not replace good vectors.
    if (output != null && (pairs.converged() || !Files.exists(output))) {
      MatrixFiles.writeVectors(output, pairs.vectors());
      text.append(
              pairs.converged() ? "\nwrote the vectors to " : "\nwrote the unfinished vectors to ")
          .append(output);
    } else if (output != null) {
      common.warn("left " + output + " as it was");
    }
    common.print(fields, text.toString());
  }

  /** JSON has null for a value that has overflowed. */
  private static List<@Nullable Double> finite(double[] numbers) {
    return Arrays.stream(numbers)
        .<@Nullable Double>mapToObj(x -> Double.isFinite(x) ? x : null)
        .toList();
  }
}
