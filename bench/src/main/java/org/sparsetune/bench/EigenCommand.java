package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Eigenpairs;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.SingularTriplets;
import org.sparsetune.solver.TruncatedSvd;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "eigen",
    description = "Times Eigensolver or TruncatedSvd, with all set-up, beside SciPy and SLEPc.")
final class EigenCommand implements Callable<Integer> {
  /** Values that differ by more than this share are not the same answer. */
  private static final double AGREEMENT = 1e-7;

  enum Task {
    MODES,
    LARGEST,
    SVD
  }

  @Parameters(
      index = "0",
      description = "MODES of a mesh, or a graph's LARGEST eigenvalues or SVD.")
  private Task task = Task.MODES;

  @Parameters(
      index = "1",
      paramLabel = "INPUT",
      description =
          "FOLDER/NAME of a system, as for meshes; or a file or generator whose pattern is the graph.")
  private String input = "";

  @Option(names = "--edges", description = "Keep about so many of the graph's edges, at random.")
  private double edges = Double.POSITIVE_INFINITY;

  @Option(names = "--count", description = "The values to find (default: 10).")
  private int count = 10;

  @Option(
      names = "--python",
      paramLabel = "DIR",
      description =
          "A prefix whose bin has mpiexec, and a Python with SciPy, scikit-sparse and slepc4py. Without it no rival runs.")
  private @Nullable Path python;

  @Option(
      names = "--rivals",
      paramLabel = "PATTERN",
      description = "Run only those whose names match.")
  private String rivals = "";

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--rounds", description = "Runs of each contender; the best counts.")
  private int rounds = 2;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Result(String name, double seconds, double residual, double[] values) {
    static Result parse(String line) {
      String[] cells = line.split(" ", -1);
      double[] numbers =
          Arrays.stream(cells, 1, cells.length).mapToDouble(Double::parseDouble).toArray();
      return new Result(
          cells[0], numbers[0], numbers[1], Arrays.copyOfRange(numbers, 2, numbers.length));
    }

    static Result of(String name, long start, double[] values, double[] residuals) {
      return new Result(
          name,
          (System.nanoTime() - start) * 1e-9,
          IntStream.range(0, values.length)
              .mapToDouble(j -> Math.abs(residuals[j] / values[j]))
              .max()
              .orElse(0),
          Arrays.stream(values).sorted().toArray());
    }

    double differenceFrom(Result other) {
      return IntStream.range(0, values.length)
          .mapToDouble(j -> Math.abs(values[j] / other.values[j] - 1))
          .max()
          .orElse(0);
    }
  }

  private final Map<String, Result> best = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println("# " + Hardware.current());
    try (RawFiles files = new RawFiles()) {
      if (task == Task.MODES) {
        raceOnMesh(files);
      } else {
        raceOnGraph(files);
      }
    }
    Result own = best.values().iterator().next();
    for (Result result : best.values()) {
      System.out.printf(
          Locale.ROOT,
          "  %-24s %6.2f s, ratio %5.2f; residual %.0e, values differ by %.0e%n",
          result.name,
          result.seconds,
          result.seconds / own.seconds,
          result.residual,
          result.differenceFrom(own));
    }
    return best.values().stream().allMatch(result -> result.differenceFrom(own) < AGREEMENT)
        ? 0
        : 1;
  }

  private void raceOnMesh(RawFiles files) throws IOException, InterruptedException {
    Path named = Path.of(input).toAbsolutePath();
    try (MeshSystem system =
        new MeshSystem(named.resolveSibling("."), String.valueOf(named.getFileName()))) {
      System.out.println(system.matrix);
      // The first search of a new JVM also compiles multigrid.
      solver(system.matrix).smallest(count);
      time(() -> pairs("sparsetune", () -> solver(system.matrix).smallest(count)));
      if (system.coordinates.length > 0) {
        time(
            () ->
                pairs(
                    "sparsetune, coordinates",
                    () ->
                        solver(system.matrix).coordinates(3, system.coordinates).smallest(count)));
      }
      if (python != null) {
        system.write(files, python + "/bin/python");
        runRivals(files, onThreads(), "scipy");
        runRivals(files, Processes.mpiPython(python, threads), "slepc");
      }
    }
  }

  private void raceOnGraph(RawFiles files) throws IOException, InterruptedException {
    try (CsrMatrix graph = graph()) {
      System.out.println(graph);
      time(
          () ->
              task == Task.SVD
                  ? triplets(graph)
                  : pairs("sparsetune", () -> solver(graph).largest(count)));
      if (python != null) {
        files.write("a", new Problem(graph));
        runRivals(files, onThreads(), "scipy");
      }
    }
  }

  /** Returns the input's pattern as ones, and for eigenvalues with each edge in both directions. */
  private CsrMatrix graph() throws IOException {
    try (CsrMatrix given =
        Generators.isGenerated(input)
            ? Generators.generate(input)
            : MatrixFiles.read(Path.of(input))) {
      Problem arrays = new Problem(given);
      SplittableRandom random = new SplittableRandom(1);
      CsrMatrix.Builder kept = CsrMatrix.builder(given.rows(), given.cols());
      for (int row = 0; row < given.rows(); row++) {
        for (int k = arrays.rowPtr[row]; k < arrays.rowPtr[row + 1]; k++) {
          if (random.nextDouble() * given.nonzeros() < edges) {
            kept.add(row, arrays.colIdx[k], 1);
            if (task == Task.LARGEST) {
              kept.add(arrays.colIdx[k], row, 1);
            }
          }
        }
      }
      try (CsrMatrix summed = kept.finish(threads)) {
        double[] ones = new double[Math.toIntExact(summed.nonzeros())];
        Arrays.fill(ones, 1);
        return summed.withValues(ones);
      }
    }
  }

  private Eigensolver solver(CsrMatrix a) {
    return Eigensolver.of(a, Options.defaults().threads(threads));
  }

  private static Result pairs(String name, Supplier<Eigenpairs> search) {
    long start = System.nanoTime();
    Eigenpairs pairs = search.get().orThrow();
    return Result.of(name, start, pairs.values(), pairs.residuals());
  }

  private Result triplets(CsrMatrix a) {
    long start = System.nanoTime();
    SingularTriplets found =
        TruncatedSvd.of(a, Options.defaults().threads(threads)).largest(count).orThrow();
    return Result.of("sparsetune", start, found.values(), found.residuals());
  }

  /** Runs once more than a rival does, for the JIT compiler. */
  private void time(Supplier<Result> contender) {
    Stream.generate(contender).limit(rounds + 1L).forEach(this::keepBest);
  }

  private void keepBest(Result result) {
    best.merge(result.name, result, (a, b) -> a.seconds < b.seconds ? a : b);
  }

  private List<String> onThreads() {
    return List.of("env", "OMP_NUM_THREADS=" + threads, python + "/bin/python");
  }

  private void runRivals(RawFiles files, List<String> interpreter, String library)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(interpreter);
    command.addAll(
        List.of(
            "-c",
            Processes.script("eigen.py"),
            files.folder.toString(),
            task.name().toLowerCase(Locale.ROOT),
            String.valueOf(count),
            String.valueOf(rounds),
            rivals,
            library));
    Processes.output(command).lines().map(Result::parse).forEach(this::keepBest);
  }
}
