package org.sparsetune.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "meshes",
    description =
        "Times Solver.auto, with its set-up, beside hypre and PETSc; and further solves and updates.")
final class MeshesCommand implements Callable<Integer> {
  /** A warm JVM has solved this often before. */
  private static final int WARM_ROUNDS = 2;

  /** How much new values enlarge the diagonal. All others grow by 30%. */
  private static final double NEW_DIAGONAL = 1.3000001;

  @Parameters(
      index = "0",
      paramLabel = "FOLDER",
      description = "Holds NAME.npz, NAME_b.mtx, NAME_x.mtx, and for a solid NAME_xyz.mtx.")
  private Path folder = Path.of("");

  @Parameters(index = "1..*", paramLabel = "NAME", arity = "1..*", description = "The systems.")
  private List<String> names = List.of();

  @Option(
      names = "--petsc",
      paramLabel = "DIR",
      description =
          "A prefix whose bin has mpiexec, and a Python with petsc4py and SciPy. Without it no rival runs.")
  private @Nullable Path petsc;

  @Option(
      names = "--peer",
      paramLabel = "PROGRAM",
      description =
          "A further rival, which takes the arguments and prints the lines that petsc.py does.")
  private @Nullable String peer;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--rounds", description = "Solves for each contender; the best counts.")
  private int rounds = 2;

  private record Rival(String name, int iterations, double setUp, double solve, double error) {
    static Rival parse(String line) {
      String[] cells = line.split(" ", -1);
      return new Rival(
          cells[0],
          Integer.parseInt(cells[1]),
          Double.parseDouble(cells[2]),
          Double.parseDouble(cells[3]),
          Double.parseDouble(cells[4]));
    }

    double total() {
      return setUp + solve;
    }
  }

  /** The least seconds of each stage. */
  private static final class Times {
    final double[] seconds = {
      Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE
    };
    int iterations;
    double error;
    private long start;

    void begin() {
      start = System.nanoTime();
    }

    void end(int stage) {
      seconds[stage] = Math.min(seconds[stage], (System.nanoTime() - start) * 1e-9);
    }
  }

  /**
   * Prints the seconds of a new JVM's solve, and the peak memory that it adds over the size of CSR.
   */
  static final class Child {
    private Child() {}

    static void main(String[] args) throws IOException {
      MeshSystem system = new MeshSystem(Path.of(args[0]), args[1]);
      double[] x = new double[system.b.length];
      System.gc();
      long before = Processes.status("VmRSS");
      long start = System.nanoTime();
      system
          .solver(Options.defaults().threads(Integer.parseInt(args[2])))
          .solve(system.b, x)
          .orThrow();
      double seconds = (System.nanoTime() - start) * 1e-9;
      double bytes = 12.0 * system.matrix.nonzeros() + 4.0 * x.length;
      print(
          "%.2f s, and at its peak %.1f times the CSR arrays more",
          seconds, (Processes.status("VmHWM") - before) * 1024 / bytes);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    print("# %s", Hardware.current());
    for (String name : names) {
      try (MeshSystem system = new MeshSystem(folder, name)) {
        Times own = time(system, rounds + (name.equals(names.getFirst()) ? WARM_ROUNDS : 0));
        double[] s = own.seconds;
        print(
            "%s%n  %-18s %3d iterations %5.2f s, error %.0e; again %.2f s",
            name, "sparsetune", own.iterations, s[0], own.error, s[1]);
        print(
            "  the first update and solve is %.2f times as fast as that, and later ones %.2f",
            s[0] / s[2], s[0] / s[3]);
        for (Rival rival : rivals(system)) {
          print(
              "  %-18s %3d iterations %5.2f + %.2f s, error %.0e; ratios %.2f in all, %.2f to solve",
              rival.name,
              rival.iterations,
              rival.setUp,
              rival.solve,
              rival.error,
              rival.total() / s[0],
              rival.solve / s[1]);
        }
      }
      print(
          "  a new JVM takes %s",
          Processes.output(
              Processes.java(
                  List.of(), Child.class, folder.toString(), name, String.valueOf(threads))));
    }
    return 0;
  }

  private Times time(MeshSystem system, int count) {
    Problem arrays = new Problem(system.matrix);
    for (int row = 0; row < arrays.rows; row++) {
      for (int k = arrays.rowPtr[row]; k < arrays.rowPtr[row + 1]; k++) {
        arrays.values[k] *= arrays.colIdx[k] == row ? NEW_DIAGONAL : 1.3;
      }
    }
    Times times = new Times();
    for (int round = 0; round < count; round++) {
      double[][] x = new double[times.seconds.length][arrays.rows];
      times.begin();
      try (Solver solver = system.solver(Options.defaults().threads(threads))) {
        for (int stage = 0; stage < x.length; stage++) {
          SolveResult result =
              (stage < 2 ? solver : solver.update(arrays.values))
                  .solve(system.b, x[stage])
                  .orThrow();
          times.end(stage);
          times.iterations = stage == 0 ? result.iterations() : times.iterations;
          times.begin();
        }
      }
      times.error = system.error(x[0]);
    }
    return times;
  }

  private Collection<Rival> rivals(MeshSystem system) throws IOException, InterruptedException {
    if (petsc == null) {
      return List.of();
    }
    List<List<String>> commands = new ArrayList<>();
    commands.add(
        List.of(
            "env",
            "OMP_NUM_THREADS=1",
            petsc + "/bin/mpiexec",
            "--allow-run-as-root",
            "--oversubscribe",
            "-n",
            String.valueOf(threads),
            "--mca",
            "btl",
            "self,sm",
            "--mca",
            "pml",
            "ob1",
            "--mca",
            "plm_ssh_agent",
            "false",
            petsc + "/bin/python",
            "-c",
            script()));
    if (peer != null) {
      commands.add(List.of("env", "OMP_NUM_THREADS=" + threads, peer));
    }
    Map<String, Rival> best = new LinkedHashMap<>();
    try (RawFiles files = new RawFiles()) {
      system.write(files, petsc + "/bin/python");
      Stream.Builder<String> lines = Stream.builder();
      List<String> arguments =
          List.of(
              files.folder.toString(),
              system.matrix.isSymmetric() ? "symmetric" : "general",
              String.valueOf(rounds));
      for (List<String> command : commands) {
        Processes.output(Stream.concat(command.stream(), arguments.stream()).toList())
            .lines()
            .forEach(lines);
      }
      lines
          .build()
          .map(Rival::parse)
          .forEach(rival -> best.merge(rival.name, rival, (a, b) -> a.total() < b.total() ? a : b));
    }
    return best.values();
  }

  private static String script() throws IOException {
    try (InputStream text = requireNonNull(MeshesCommand.class.getResourceAsStream("petsc.py"))) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }
}
