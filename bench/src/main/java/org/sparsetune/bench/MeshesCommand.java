package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "meshes",
    description =
        "Times Solver.auto beside hypre and PETSc: in a new JVM, warm, for a further b and for updates.")
final class MeshesCommand implements Callable<Integer> {
  /** A warm JVM has solved at least twice before, and for this many rows in all. */
  private static final int WARM_ROWS = 1_000_000;

  /** How much new values enlarge the diagonal. All others grow by 30%. */
  private static final double NEW_DIAGONAL = 1.3000001;

  @Mixin private MeshRace race = new MeshRace();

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
      print("%f %f", seconds, (Processes.status("VmHWM") - before) * 1024 / bytes);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    print("# %s", Hardware.current());
    RatioSummary summary = new RatioSummary();
    for (String name : race.names) {
      try (MeshSystem system = new MeshSystem(race.folder, name)) {
        race(name, system, summary);
      }
    }
    summary.print();
    return 0;
  }

  private void race(String name, MeshSystem system, RatioSummary summary)
      throws IOException, InterruptedException {
    int warm = Math.clamp(WARM_ROWS / system.b.length, 2, 20);
    Times own = time(system, race.rounds + (name.equals(race.names.getFirst()) ? warm : 0));
    double[] s = own.seconds;
    print(
        "%s%n  %-18s %3d iterations %5.2f s, error %.0e; again %.2f s",
        name, "sparsetune", own.iterations, s[0], own.error, s[1]);
    print(
        "  the first update and solve is %.2f times as fast as that, and later ones %.2f",
        s[0] / s[2], s[0] / s[3]);
    String[] child =
        Processes.output(
                Processes.java(
                    List.of(),
                    Child.class,
                    race.folder.toString(),
                    name,
                    String.valueOf(race.threads)))
            .strip()
            .split(" ", -1);
    double first = Double.parseDouble(child[0]);
    print(
        "  a new JVM takes %.2f s, and at its peak %.1f times the CSR arrays more",
        first, Double.parseDouble(child[1]));

    Collection<MeshRace.Rival> rivals = race.rivals(system, "multigrid");
    rivals.forEach(rival -> System.out.println(rival.describe(s[0], s[1])));
    if (!rivals.isEmpty()) {
      MeshRace.Rival whole =
          Collections.min(rivals, Comparator.comparingDouble(MeshRace.Rival::total));
      MeshRace.Rival again =
          Collections.min(rivals, Comparator.comparingDouble(MeshRace.Rival::solve));
      summary.add("first call", name, first, whole.total(), whole.name());
      summary.add("warm", name, s[0], whole.total(), whole.name());
      summary.add("further b", name, s[1], again.solve(), again.name());
    }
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
      try (Solver solver = system.solver(Options.defaults().threads(race.threads))) {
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
}
