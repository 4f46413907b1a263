package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The systems, settings and rivals that the races against direct solvers share. */
final class FactorisationRace {
  /** The same stages, in the same order, as factorisers.c has. */
  static final List<String> STAGES = List.of("whole", "new values", "further b", "ten at once");

  static final int NEW_VALUES = 1;

  private static final int FURTHER_B = 2;

  /** A quick system is repeated for at least this long. */
  static final long MIN_NANOS = 100_000_000;

  @Parameters(
      index = "0",
      paramLabel = "FOLDER",
      description =
          "Holds a real or complex NAME.npz with NAME_b.mtx and NAME_x.mtx, or NAME.mtx.gz.")
  Path folder = Path.of("");

  @Parameters(index = "1..*", paramLabel = "NAME", description = "Default: each NAME.npz.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--table", description = "A tab-separated table with the names in column 'name'.")
  private @Nullable Path table;

  @Option(
      names = "--rivals",
      paramLabel = "DIR",
      description = "A prefix with MKL, OpenBLAS and SuiteSparse. Without it they do not run.")
  private @Nullable Path prefix;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  int threads = Options.defaults().threads();

  @Option(names = "--backend", description = "Default: the best that can run.")
  private Backend backend = Options.defaults().backend();

  @Option(names = "--rounds", description = "Runs for each contender; the best counts.")
  int rounds = 3;

  @Option(
      names = "--warm",
      paramLabel = "SECONDS",
      description = "The least time for which the JVM first runs all systems.")
  private double warmSeconds = 8;

  private @Nullable String program;

  /** A contender's least seconds for each stage, and its largest error. */
  static final class Result {
    final String name;
    final double[] seconds = new double[STAGES.size()];
    double error;

    Result(String name) {
      this.name = name;
      Arrays.fill(seconds, Double.POSITIVE_INFINITY);
    }

    static Result parse(String line) {
      String[] cells = line.split(" ", -1);
      Result result = new Result(cells[0]);
      Arrays.setAll(result.seconds, stage -> Double.parseDouble(cells[stage + 1]));
      result.error = Double.parseDouble(cells[cells.length - 1]);
      return result;
    }

    /** Returns the time for so many sets of values, added up from those of the stages. */
    double forSweep(int count) {
      return seconds[0] + (count - 1) * seconds[NEW_VALUES];
    }

    double forLoads(int count) {
      return seconds[0] + (count - 1) * seconds[FURTHER_B];
    }

    void end(int stage, long start, double[] x, double[] solution) {
      seconds[stage] = Math.min(seconds[stage], (System.nanoTime() - start) * 1e-9);
      error = Math.max(error, ChangingSystem.error(x, solution));
    }
  }

  /**
   * The rivals' settings whose solutions are right.
   *
   * @param arithmetic that of a Cholesky factorisation in AMD's order and in METIS's
   */
  record Rivals(List<Result> results, List<Double> arithmetic) {}

  /** Races one system, and returns whether our solutions were right. */
  interface Heat {
    boolean run(String name, ChangingSystem system) throws IOException, InterruptedException;
  }

  Options options() {
    return Options.defaults().threads(threads).backend(backend);
  }

  /** Warms the JVM on all systems, races each, and returns whether all solutions were right. */
  boolean run(Consumer<ChangingSystem> warm, Heat heat) throws IOException, InterruptedException {
    System.out.println("# %s; %d threads".formatted(Hardware.current(), threads));
    Map<String, ChangingSystem> systems = new LinkedHashMap<>();
    for (String name : names()) {
      systems.put(name, new ChangingSystem(folder, name));
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < warmSeconds * 1e9; ) {
      systems.values().forEach(warm);
    }
    boolean allRight = true;
    try (PeerPrograms programs = new PeerPrograms()) {
      program = prefix == null ? null : compileRivals(programs, prefix);
      for (Map.Entry<String, ChangingSystem> entry : systems.entrySet()) {
        try (ChangingSystem system = entry.getValue()) {
          allRight &= heat.run(entry.getKey(), system);
        }
      }
    }
    return allRight;
  }

  private List<String> names() throws IOException {
    if (table != null) {
      return Manifest.table(table).stream().map(row -> row.getOrDefault("name", "")).toList();
    }
    try (Stream<Path> files = Files.list(folder)) {
      Stream<String> meshes = files.map(file -> file.getFileName().toString()).sorted();
      return names.isEmpty()
          ? meshes.filter(name -> name.endsWith(".npz")).map(n -> n.replace(".npz", "")).toList()
          : names;
    }
  }

  /** OpenBLAS is linked before MKL, so that SuiteSparse uses it. */
  private static String compileRivals(PeerPrograms programs, Path prefix)
      throws IOException, InterruptedException {
    String libraries = "-lcholmod -lumfpack -lklu -lblas -lmkl_rt -lm";
    List<String> flags = new ArrayList<>(List.of(libraries.split(" ", -1)));
    flags.addAll(List.of("-I" + prefix + "/include/suitesparse", "-L" + prefix + "/lib"));
    flags.add("-Wl,-rpath," + prefix.toAbsolutePath() + "/lib");
    return programs.compile("factorisers", flags.toArray(String[]::new));
  }

  /** Runs the rivals, if there are any. */
  Rivals rivals(ChangingSystem system) throws IOException, InterruptedException {
    if (program == null) {
      return new Rivals(List.of(), List.of());
    }
    try (RawFiles files = new RawFiles()) {
      system.write(files);
      Stream<?> command =
          Stream.of(program, files.folder, threads, rounds, system.maxError, system.parts());
      List<String> lines =
          Processes.output(command.map(Objects::toString).toList()).lines().toList();
      return new Rivals(
          lines.stream().skip(1).map(Result::parse).toList(),
          Stream.of(lines.getFirst().split(" ", -1)).map(Double::valueOf).toList());
    }
  }
}
