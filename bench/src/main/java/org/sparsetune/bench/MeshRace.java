package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of a race on whole systems, and the rivals that run in other processes. */
final class MeshRace {
  @Parameters(
      index = "0",
      paramLabel = "FOLDER",
      description = "Holds NAME.npz, NAME_b.mtx, NAME_x.mtx, and for a solid NAME_xyz.mtx.")
  Path folder = Path.of("");

  @Parameters(index = "1..*", paramLabel = "NAME", arity = "1..*", description = "The systems.")
  List<String> names = List.of();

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

  @Option(
      names = "--rivals",
      paramLabel = "REGEX",
      description = "Runs only those of PETSc's solvers whose names match. Default: all.")
  private String chosen = ".*";

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  int threads = Options.defaults().threads();

  @Option(names = "--rounds", description = "Solves for each contender; the best counts.")
  int rounds = 2;

  record Rival(String name, int iterations, double setUp, double solve, double error) {
    static Rival parse(String line) {
      String[] cells = line.split(" ", -1);
      return new Rival(
          cells[0],
          Integer.parseInt(cells[1]),
          Double.parseDouble(cells[2]),
          Double.parseDouble(cells[3]),
          Double.parseDouble(cells[4]));
    }

    /** Takes our own seconds in all, and for the solve alone. */
    String describe(double ownTotal, double ownSolve) {
      return String.format(
          Locale.ROOT,
          "  %-18s %3d iterations %5.2f + %.2f s, error %.0e; ratios %.2f in all, %.2f to solve",
          name,
          iterations,
          setUp,
          solve,
          error,
          total() / ownTotal,
          solve / ownSolve);
    }

    double total() {
      return setUp + solve;
    }
  }

  /** Takes which rivals to run: "multigrid" or "factors". */
  Collection<Rival> rivals(MeshSystem system, String kind)
      throws IOException, InterruptedException {
    if (petsc == null) {
      return List.of();
    }
    List<List<String>> commands = new ArrayList<>();
    commands.add(
        Stream.concat(
                Processes.mpiPython(petsc, threads).stream(),
                Stream.of("-c", Processes.script("petsc.py")))
            .toList());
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
              system.isSymmetric() ? "symmetric" : "general",
              String.valueOf(rounds),
              kind,
              chosen);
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
}
