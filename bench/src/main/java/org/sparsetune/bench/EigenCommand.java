package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.TruncatedSvd;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "eigen",
    description = "Times Eigensolver or TruncatedSvd, with all set-up, beside SciPy and SLEPc.")
final class EigenCommand implements Callable<Integer> {
  /** Values that differ by more than this share of the largest are not the same answer. */
  private static final double AGREEMENT = 1e-7;

  /** A band starts above so many modes. */
  private static final int MODES_BELOW_BAND = 100;

  enum Task {
    MODES(10),
    BAND(50),
    BUCKLING(5),
    GRAPH(20),
    LARGEST(10),
    SVD(100),
    PCA(100);

    final int count;

    Task(int count) {
      this.count = count;
    }
  }

  @Parameters(
      index = "0",
      description =
          "A structure's lowest MODES, a BAND of them or its BUCKLING loads; the smallest values of a GRAPH's normalised Laplacian, or the LARGEST of its adjacency; the SVD of a matrix, or its PCA with centring.")
  private Task task = Task.MODES;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "MATRIX",
      description =
          "Files or generators. A structure NAME.npz has NAME_m.npz and NAME_g.npz beside it, as bench/eigenproblems.py writes them.")
  private List<String> inputs = List.of();

  @Option(
      names = "--count",
      description = "The values to find (default: 10, 50, 5, 20, 10, 100 and 100 for the tasks).")
  private int count;

  @Option(
      names = "--scipy",
      paramLabel = "DIR",
      description = "A prefix whose bin has a Python with SciPy and scikit-sparse.")
  private @Nullable Path scipy;

  @Option(
      names = "--slepc",
      paramLabel = "DIR",
      description = "A prefix whose bin has mpiexec, and a Python with SciPy and slepc4py.")
  private @Nullable Path slepc;

  @Option(
      names = "--rivals",
      paramLabel = "PATTERN",
      description = "Run only those whose names match.")
  private String rivals = "";

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--rounds", description = "Runs of each contender; the best counts (default: 2).")
  private int rounds = 2;

  @Option(
      names = "--patience",
      description = "Stop SciPy after so many times our seconds (default: 10).")
  private double patience = 10;

  @Option(
      names = "--warm",
      paramLabel = "SECONDS",
      description = "Repeat our search so long first, for the JIT compiler (default: 2).")
  private double warmUp = 2;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Result(String name, double seconds, double[] values) {
    static Result parse(String line) {
      String[] cells = line.split(" ", -1);
      double[] numbers =
          Arrays.stream(cells, 1, cells.length).mapToDouble(Double::parseDouble).toArray();
      return new Result(cells[0], numbers[0], Arrays.copyOfRange(numbers, 1, numbers.length));
    }

    /** A Laplacian's values may all be zero, so they are compared with at least some unit. */
    boolean agreesWith(Result other, double unit) {
      double largest = Arrays.stream(other.values).map(Math::abs).reduce(unit, Math::max);
      return values.length == other.values.length
          && IntStream.range(0, values.length)
              .allMatch(j -> Math.abs(values[j] - other.values[j]) <= AGREEMENT * largest);
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    count = count == 0 ? task.count : count;
    System.out.println("# " + Hardware.current());
    DoubleSummaryStatistics logs = new DoubleSummaryStatistics();
    for (String input : inputs) {
      try (CsrMatrix a = matrix(input);
          CsrMatrix b = secondMatrix(input)) {
        race(input, a, b).ifPresent(ratio -> logs.accept(Math.log(ratio)));
      }
    }
    if (logs.getCount() > 1) {
      System.out.printf(
          Locale.ROOT,
          "geometric mean %.2f, worst %.2f%n",
          Math.exp(logs.getAverage()),
          Math.exp(logs.getMin()));
    }
    return 0;
  }

  private CsrMatrix matrix(String input) throws IOException {
    CsrMatrix given =
        Generators.isGenerated(input)
            ? Generators.generate(input)
            : MatrixFiles.read(Path.of(input));
    if (task != Task.GRAPH && task != Task.LARGEST) {
      return given;
    }
    try (given;
        CsrMatrix reversed = given.transpose();
        CsrMatrix both = given.plus(1, reversed)) {
      double[] ones = new double[Math.toIntExact(both.nonzeros())];
      Arrays.fill(ones, 1);
      CsrMatrix adjacency = both.withValues(ones);
      return task == Task.LARGEST ? adjacency : normalisedLaplacian(adjacency);
    }
  }

  private static CsrMatrix normalisedLaplacian(CsrMatrix adjacency) {
    double[] roots =
        Arrays.stream(adjacency.rowSums()).map(d -> d > 0 ? 1 / Math.sqrt(d) : 0).toArray();
    int[] indices = IntStream.rangeClosed(0, roots.length).toArray();
    double[] diagonal = Arrays.stream(roots).map(Math::signum).toArray();
    try (adjacency;
        CsrMatrix scaled = adjacency.scaled(roots, roots);
        CsrMatrix identity = CsrMatrix.of(roots.length, roots.length, indices, indices, diagonal)) {
      return identity.plus(-1, scaled);
    }
  }

  private @Nullable CsrMatrix secondMatrix(String input) throws IOException {
    return switch (task) {
      case MODES, BAND -> MatrixFiles.read(Path.of(input.replace(".npz", "_m.npz")));
      case BUCKLING -> MatrixFiles.read(Path.of(input.replace(".npz", "_g.npz")));
      default -> null;
    };
  }

  /** Returns the time of the quickest rival that finds the same values, over ours. */
  private OptionalDouble race(String input, CsrMatrix a, @Nullable CsrMatrix b)
      throws IOException, InterruptedException {
    double[] band = task == Task.BAND ? band(a, b) : new double[2];
    Result own = null;
    long warm = System.nanoTime() + (long) (warmUp * 1e9);
    for (int round = 0; round < rounds; ) {
      long start = System.nanoTime();
      round += start > warm ? 1 : 0;
      double[] values = search(a, b, band);
      double seconds = (System.nanoTime() - start) * 1e-9;
      if (own == null || seconds < own.seconds) {
        own = new Result("sparsetune", seconds, Arrays.stream(values).sorted().toArray());
      }
    }
    System.out.printf(
        Locale.ROOT, "%s, %,d rows: %.3f s%n", input, a.rows(), requireNonNull(own).seconds);
    DoubleStream.Builder ratios = DoubleStream.builder();
    for (Result rival : runRivals(a, b, band, own.seconds)) {
      boolean agrees = rival.agreesWith(own, task == Task.GRAPH ? 1e-4 : 0);
      String verdict =
          rival.values.length == 0
              ? ", or more: it did not finish"
              : agrees ? "" : ", but its values differ";
      System.out.printf(
          Locale.ROOT,
          "  %-24s %7.3f s, ratio %5.2f%s%n",
          rival.name,
          rival.seconds,
          rival.seconds / own.seconds,
          verdict);
      if (agrees || (rival.values.length == 0 && rival.seconds > patience * own.seconds)) {
        ratios.add(rival.seconds / own.seconds);
      }
    }
    return ratios.build().min();
  }

  /** Returns two ends that lie midway between modes. */
  private double[] band(CsrMatrix a, @Nullable CsrMatrix mass) {
    int end = MODES_BELOW_BAND + count;
    double[] modes = solver(a, mass).smallest(end + 1).orThrow().values();
    return new double[] {
      (modes[MODES_BELOW_BAND - 1] + modes[MODES_BELOW_BAND]) / 2, (modes[end - 1] + modes[end]) / 2
    };
  }

  private Eigensolver solver(CsrMatrix a, @Nullable CsrMatrix mass) {
    Eigensolver solver = Eigensolver.of(a, Options.defaults().threads(threads));
    return mass == null ? solver : solver.mass(mass);
  }

  private double[] search(CsrMatrix a, @Nullable CsrMatrix b, double[] band) {
    Options options = Options.defaults().threads(threads);
    return switch (task) {
      case MODES, GRAPH -> solver(a, b).smallest(count).orThrow().values();
      case BAND -> solver(a, b).between(band[0], band[1]).orThrow().values();
      case BUCKLING ->
          Eigensolver.buckling(a, requireNonNull(b), options).smallest(count).orThrow().values();
      case LARGEST -> solver(a, b).largest(count).orThrow().values();
      case SVD -> TruncatedSvd.of(a, options).largest(count).orThrow().values();
      case PCA ->
          TruncatedSvd.of(a, options).subtractColumnMeans().largest(count).orThrow().values();
    };
  }

  private Collection<Result> runRivals(
      CsrMatrix a, @Nullable CsrMatrix b, double[] band, double seconds)
      throws IOException, InterruptedException {
    Map<String, Result> best = new LinkedHashMap<>();
    try (RawFiles files = new RawFiles()) {
      files.write("a", new Problem(a));
      if (b != null) {
        files.write("b", new Problem(b));
      }
      files.write("band", MemorySegment.ofArray(band));
      Map<String, List<String>> interpreters = new LinkedHashMap<>();
      if (scipy != null) {
        interpreters.put(
            "scipy", List.of("env", "OMP_NUM_THREADS=" + threads, scipy + "/bin/python"));
      }
      if (slepc != null) {
        interpreters.put("slepc", Processes.mpiPython(slepc, threads));
      }
      for (Map.Entry<String, List<String>> library : interpreters.entrySet()) {
        List<String> command = new ArrayList<>(library.getValue());
        command.addAll(
            List.of(
                "-c",
                Processes.script("eigen.py"),
                files.folder.toString(),
                task.name().toLowerCase(Locale.ROOT),
                String.valueOf(count),
                String.valueOf(rounds),
                String.valueOf(patience * seconds),
                rivals,
                library.getKey()));
        Processes.output(command)
            .lines()
            .map(Result::parse)
            .forEach(next -> best.merge(next.name, next, (x, y) -> x.seconds < y.seconds ? x : y));
      }
    }
    return best.values();
  }
}
