package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.solver.DirectExplanation;
import org.sparsetune.solver.DirectSolver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "factorisation",
    description =
        "Races DirectSolver against the best of PARDISO, CHOLMOD, UMFPACK and KLU, and fails if its x is wrong.")
final class FactorisationCommand implements Callable<Integer> {
  /** The same stages, in the same order, as factorisers.c has. */
  private static final List<String> STAGES =
      List.of("whole", "new values", "further b", "ten at once");

  private static final int NEW_VALUES = 1;

  /** The systems in a sweep, whose time is added up from those of the stages. */
  private static final int SWEEP = 20;

  /** A quick system is repeated for at least this long. */
  private static final long MIN_NANOS = 100_000_000;

  /** A stage after the first runs so many times in a row if it is short. */
  private static final int TRIES = 3;

  private static final double SHORT_SECONDS = 0.05;

  @Parameters(
      index = "0",
      paramLabel = "FOLDER",
      description =
          "Holds a real or complex NAME.npz with NAME_b.mtx and NAME_x.mtx, or NAME.mtx.gz.")
  private Path folder = Path.of("");

  @Parameters(index = "1..*", paramLabel = "NAME", description = "Default: each NAME.npz.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--table", description = "A tab-separated table with the names in column 'name'.")
  private @Nullable Path table;

  @Option(
      names = "--rivals",
      paramLabel = "DIR",
      description = "A prefix with MKL, OpenBLAS and SuiteSparse. Without it they do not run.")
  private @Nullable Path prefix;

  @Option(names = "--ejml", description = "Also race EJML on the whole job.")
  private boolean ejml;

  @Option(
      names = "--first",
      description = "Also measure the first call and its memory in a new JVM.")
  private boolean first;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--backend", description = "Default: the best that can run.")
  private Backend backend = Options.defaults().backend();

  @Option(names = "--rounds", description = "Runs for each contender; the best counts.")
  private int rounds = 3;

  @Option(
      names = "--warm",
      paramLabel = "SECONDS",
      description = "The least time for which the JVM first runs all systems.")
  private double warmSeconds = 8;

  /** For each row of the summary, each system's ratio. */
  private final Map<String, Map<String, Double>> ratios = new LinkedHashMap<>();

  /** A contender's least seconds for each stage, and its largest error. */
  private static final class Result {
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

    double sweepSeconds() {
      return seconds[0] + (SWEEP - 1) * seconds[NEW_VALUES];
    }

    void end(int stage, long start, double[] x, double[] solution) {
      seconds[stage] = Math.min(seconds[stage], (System.nanoTime() - start) * 1e-9);
      error = Math.max(error, ChangingSystem.error(x, solution));
    }
  }

  /** Prints a first call's seconds, and its peak memory over that of the factors and the matrix. */
  static final class FirstCall {
    private FirstCall() {}

    static void main(String[] args) throws IOException {
      ChangingSystem system = new ChangingSystem(Path.of(args[0]), args[1]);
      double[] x = new double[system.b.length];
      System.gc();
      Files.writeString(Path.of("/proc/self/clear_refs"), "5"); // forgets the peak of reading
      long before = Processes.status("VmRSS");
      long start = System.nanoTime();
      Options options = Options.defaults().threads(Integer.parseInt(args[2]));
      try (DirectSolver solver = system.factorise(options)) {
        solver.solve(system.b, x).orThrow();
        double seconds = (System.nanoTime() - start) * 1e-9;
        double matrix =
            (4 + 8.0 * system.parts()) * system.matrix.nonzeros() + 8.0 * system.matrix.rows();
        double peak = (Processes.status("VmHWM") - before) * 1024.0 + matrix;
        print(
            "first call %.2f s; peak %.0f MiB, %.2f times the factors and the matrix",
            seconds, peak / (1 << 20), peak / (solver.explanation().bytes() + matrix));
      }
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    print(
        "# %s; %d threads. Each ratio is the rival's time over ours.", Hardware.current(), threads);
    Map<String, ChangingSystem> systems = new LinkedHashMap<>();
    for (String name : names()) {
      systems.put(name, new ChangingSystem(folder, name));
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < warmSeconds * 1e9; ) {
      systems.values().forEach(system -> timeRound(system, new Result("")));
    }
    boolean allRight = true;
    try (PeerPrograms programs = new PeerPrograms()) {
      String rivals = prefix == null ? null : compileRivals(programs, prefix);
      for (Map.Entry<String, ChangingSystem> entry : systems.entrySet()) {
        try (ChangingSystem system = entry.getValue()) {
          allRight &= race(entry.getKey(), system, rivals);
        }
      }
    }
    ratios.forEach(FactorisationCommand::summarise);
    return allRight ? 0 : 1;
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

  private boolean race(String name, ChangingSystem system, @Nullable String rivals)
      throws IOException, InterruptedException {
    Result own = new Result(name);
    long start = System.nanoTime();
    DirectExplanation factors = timeRound(system, own);
    for (int round = 1; round < rounds || System.nanoTime() - start < MIN_NANOS; round++) {
      timeRound(system, own);
    }
    print("%s: %s; error %.0e", name, factors, own.error);
    List<Result> others = rivals == null ? List.of() : runRivals(rivals, system, own, factors);
    for (int stage = 0; stage < STAGES.size(); stage++) {
      compare(STAGES.get(stage), stage, own, others);
    }
    compare("sweep of " + SWEEP, Result::sweepSeconds, own, others);
    List<Result> klu = others.stream().filter(each -> each.name.startsWith("klu")).toList();
    if (!klu.isEmpty()) {
      compare("new values, over KLU", NEW_VALUES, own, klu);
    }
    if (ejml && system.parts() == 1) {
      Result library = new Result("EJML");
      library.seconds[0] = Double.parseDouble(inNewJvm(EjmlFactors.class, name));
      boolean isRight = Double.isFinite(library.seconds[0]);
      compare("whole, over EJML", 0, own, isRight ? List.of(library) : List.of());
    }
    if (first) {
      print("  %s", inNewJvm(FirstCall.class, name));
    }
    return own.error <= system.maxError;
  }

  private String inNewJvm(Class<?> main, String name) throws IOException, InterruptedException {
    return Processes.output(
        Processes.java(List.of(), main, folder.toString(), name, String.valueOf(threads)));
  }

  private DirectExplanation timeRound(ChangingSystem system, Result result) {
    double[][] x = new double[ChangingSystem.WIDTH][system.b.length];
    double[][] b = Stream.generate(system.nextB::clone).limit(x.length).toArray(double[][]::new);
    long start = System.nanoTime();
    Options options = Options.defaults().threads(threads).backend(backend);
    try (DirectSolver solver = system.factorise(options)) {
      solver.solve(system.b, x[0]);
      result.end(0, start, x[0], system.solution);
      List<Runnable> later =
          List.of(
              () -> solver.update(system.nextValues).solve(b[0], x[0]),
              () -> solver.solve(b[0], x[0]),
              () -> solver.solve(b, x));
      for (int stage = NEW_VALUES; stage < STAGES.size(); stage++) {
        for (int tries = 0;
            tries == 0 || (tries < TRIES && result.seconds[stage] < SHORT_SECONDS);
            tries++) {
          Arrays.fill(x[0], 0);
          start = System.nanoTime();
          later.get(stage - 1).run();
          result.end(stage, start, x[0], system.nextSolution);
        }
      }
      return solver.explanation();
    }
  }

  /** Returns the settings whose solutions are right, and prints the arithmetic beside ours. */
  private List<Result> runRivals(
      String program, ChangingSystem system, Result own, DirectExplanation factors)
      throws IOException, InterruptedException {
    List<String> lines;
    try (RawFiles files = new RawFiles()) {
      system.write(files);
      lines =
          Processes.output(
                  Stream.of(program, files.folder, threads, rounds, system.maxError, system.parts())
                      .map(Objects::toString)
                      .toList())
              .lines()
              .toList();
    }
    double[] theirs =
        Stream.of(lines.getFirst().split(" ", -1)).mapToDouble(Double::valueOf).toArray();
    double ours =
        factors.flops()
            / (factors.kind().name().endsWith("LU") ? 2 : 1)
            / (system.parts() * system.parts());
    print("  arithmetic: %.2f times AMD's, %.2f times METIS's", ours / theirs[0], ours / theirs[1]);
    if (ours > 0) {
      record("arithmetic, the better order's over ours", own, StatUtils.min(theirs) / ours);
    }
    return lines.stream().skip(1).map(Result::parse).toList();
  }

  private void compare(String row, int stage, Result own, List<Result> others) {
    compare(row, each -> each.seconds[stage], own, others);
  }

  private void compare(String row, ToDoubleFunction<Result> time, Result own, List<Result> others) {
    if (others.isEmpty()) {
      print("  %-21s %9.3f ms", row, 1e3 * time.applyAsDouble(own));
      return;
    }
    Result best = Collections.min(others, Comparator.comparingDouble(time));
    double ratio = time.applyAsDouble(best) / time.applyAsDouble(own);
    print(
        "  %-21s %9.3f ms %6.2f  %9.3f ms %s",
        row, 1e3 * time.applyAsDouble(own), ratio, 1e3 * time.applyAsDouble(best), best.name);
    record(row, own, ratio);
  }

  private void record(String row, Result own, double ratio) {
    ratios.computeIfAbsent(row, _ -> new LinkedHashMap<>()).put(own.name, ratio);
  }

  private static void summarise(String row, Map<String, Double> bySystem) {
    Map.Entry<String, Double> worst =
        Collections.min(bySystem.entrySet(), Map.Entry.comparingByValue());
    print(
        "%s: geometric mean %.2f of %d, worst %.2f at %s",
        row,
        StatUtils.geometricMean(bySystem.values().stream().mapToDouble(r -> r).toArray()),
        bySystem.size(),
        worst.getValue(),
        worst.getKey());
  }
}
