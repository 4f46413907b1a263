package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.MatrixFile;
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
    description = "Finds eigenvalues of a symmetric or Hermitian matrix, or buckling loads.")
final class EigsCommand implements Callable<Integer> {
  private static final int DEFAULT_COUNT = 6;

  private static final class Request {
    @Option(names = "--smallest", paramLabel = "K", description = "Find the K lowest values.")
    @Nullable Integer smallest;

    @Option(names = "--largest", paramLabel = "K", description = "Find the K highest values.")
    @Nullable Integer largest;

    @Option(
        names = "--near",
        paramLabel = "SHIFT",
        description = "Find the values nearest to SHIFT.")
    @Nullable Double shift;

    @Option(
        names = "--between",
        arity = "2",
        paramLabel = "LOW HIGH",
        hideParamSyntax = true,
        description = "Find all values from LOW to HIGH.")
    double[] band = {};
  }

  @Mixin private Common common = new Common();
  @Mixin private SearchArguments search = new SearchArguments();
  @Mixin private Coordinates coordinates = new Coordinates();

  @Parameters(index = "0", paramLabel = "MATRIX", description = Common.MATRIX_HELP)
  private String matrix = "";

  @ArgGroup(multiplicity = "1")
  private Request request = new Request();

  @Option(
      names = "--count",
      paramLabel = "K",
      description = "How many values --near finds (default: 6).")
  private @Nullable Integer count;

  @Option(names = "--mass", paramLabel = "FILE", description = "The matrix M of A x = lambda M x.")
  private @Nullable String mass;

  @Option(
      names = "--buckling",
      paramLabel = "FILE",
      description =
          "The geometric stiffness G of K x = lambda G x. --smallest then finds the lowest positive values.")
  private @Nullable String geometric;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write the vectors, each a column, " + Common.VECTOR_SUFFIXES)
  private @Nullable Path output;

  @Override
  public Integer call() throws IOException {
    checkRequest();
    Options options = search.options(common);
    String second = mass != null ? mass : geometric;
    search.checkOutputs(Collections.singletonList(output), matrix, second, coordinates.file);
    NearNullSpace space = coordinates.read();
    AnyMatrixFile other = second == null ? null : common.loadAny(second);
    AnyMatrixFile first = common.loadAny(matrix);
    if (first instanceof MatrixFile file && (other == null || other instanceof MatrixFile)) {
      try (CsrMatrix a = file.matrix();
          CsrMatrix b = other instanceof MatrixFile real ? real.matrix() : null) {
        Eigensolver solver =
            b == null
                ? Eigensolver.of(a, options)
                : geometric != null
                    ? Eigensolver.buckling(a, b, options)
                    : Eigensolver.of(a, options).mass(b);
        return run(
            space == null ? solver : solver.nearNullSpace(space),
            new SpectrumReport.Input(matrix, a.rows(), a.nonzeros()),
            MatrixFiles::writeVectors);
      }
    }
    if (geometric != null || space != null) {
      throw new IllegalArgumentException("--buckling and --coordinates need real matrices");
    }
    try (ComplexMatrix a = first.asComplex().matrix();
        ComplexMatrix m = other == null ? null : other.asComplex().matrix()) {
      Eigensolver solver = Eigensolver.of(a, options);
      return run(
          m == null ? solver : solver.mass(m),
          new SpectrumReport.Input(matrix, a.rows(), a.nonzeros()),
          MatrixFiles::writeComplexVectors);
    }
  }

  private void checkRequest() {
    for (Integer given : new Integer[] {request.smallest, request.largest, count}) {
      if (given != null) {
        SearchArguments.checkCount(given);
      }
    }
    if (count != null && request.shift == null) {
      throw new IllegalArgumentException("--count goes with --near only");
    }
    if (request.band.length > 2) {
      throw new IllegalArgumentException("--between may be given only once");
    }
    if (geometric != null && (mass != null || request.largest != null)) {
      throw new IllegalArgumentException("--buckling goes with neither --mass nor --largest");
    }
  }

  private int run(
      Eigensolver solver, SpectrumReport.Input input, SearchArguments.VectorWriter writer)
      throws IOException {
    solver
        .tolerance(search.tolerance)
        .maxIterations(search.maxIterations)
        .seed(search.seed)
        .listener(common::showIteration);
    long start = System.nanoTime();
    Eigenpairs pairs;
    String sought;
    if (request.smallest != null) {
      pairs = solver.smallest(request.smallest);
      sought = geometric == null ? "The smallest" : "The lowest positive ones";
    } else if (request.largest != null) {
      pairs = solver.largest(request.largest);
      sought = "The largest";
    } else if (request.shift != null) {
      pairs =
          solver.nearest(
              request.shift, count != null ? count : Math.min(DEFAULT_COUNT, input.rows()));
      sought = "Those nearest to " + request.shift;
    } else {
      pairs = solver.between(request.band[0], request.band[1]);
      sought = "All from %s to %s".formatted(request.band[0], request.band[1]);
    }
    SpectrumReport report =
        new SpectrumReport(
            input,
            geometric == null ? "eigenvalue" : "load factor",
            pairs.toString(),
            List.of(
                sought + " were sought.",
                pairs.provedComplete()
                    ? "A count of negative pivots proves that none is missing."
                    : "No count of pivots proves that none is missing."),
            pairs.outcome(),
            pairs.method(),
            pairs.iterations(),
            (System.nanoTime() - start) * 1e-9,
            pairs.values(),
            pairs.residuals(),
            new double[0]);
    search.write(common, output, "vectors", pairs.vectors(), pairs.converged(), writer);
    return search.finish(common, report, Map.of("provedComplete", pairs.provedComplete()));
  }
}
