package org.sparsetune.bench;

import static org.sparsetune.bench.FactorisationRace.MIN_NANOS;
import static org.sparsetune.bench.FactorisationRace.NEW_VALUES;
import static org.sparsetune.bench.FactorisationRace.STAGES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.sparsetune.Options;
import org.sparsetune.bench.FactorisationRace.Result;
import org.sparsetune.solver.DirectExplanation;
import org.sparsetune.solver.DirectSolver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "factorisation",
    description =
        "Races DirectSolver against the best of PARDISO, CHOLMOD, UMFPACK and KLU, and fails if its x is wrong.")
final class FactorisationCommand implements Callable<Integer> {
  /** The systems in a sweep. */
  private static final int SWEEP = 20;

  /** A stage after the first runs so many times in a row if it is short. */
  private static final int TRIES = 3;

  private static final double SHORT_SECONDS = 0.05;

  @Mixin private FactorisationRace race = new FactorisationRace();

  @Option(names = "--ejml", description = "Also race EJML on the whole job.")
  private boolean ejml;

  @Option(
      names = "--first",
      description = "Also measure the first call and its memory in a new JVM.")
  private boolean first;

  private final RatioSummary ratios = new RatioSummary();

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
    boolean allRight = race.run(system -> timeRound(system, new Result("")), this::race);
    ratios.print();
    return allRight ? 0 : 1;
  }

  private boolean race(String name, ChangingSystem system)
      throws IOException, InterruptedException {
    Result own = new Result(name);
    long start = System.nanoTime();
    DirectExplanation factors = timeRound(system, own);
    for (int round = 1; round < race.rounds || System.nanoTime() - start < MIN_NANOS; round++) {
      timeRound(system, own);
    }
    print("%s: %s; error %.0e", name, factors, own.error);
    FactorisationRace.Rivals rivals = race.rivals(system);
    compareArithmetic(name, system.parts(), factors, rivals.arithmetic());
    List<Result> others = rivals.results();
    for (int stage = 0; stage < STAGES.size(); stage++) {
      compare(STAGES.get(stage), stage, own, others);
    }
    ratios.add(
        "sweep of " + SWEEP, name, own.forSweep(SWEEP), others, each -> each.forSweep(SWEEP));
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
        Processes.java(
            List.of(), main, race.folder.toString(), name, String.valueOf(race.threads)));
  }

  private DirectExplanation timeRound(ChangingSystem system, Result result) {
    double[][] x = new double[ChangingSystem.WIDTH][system.b.length];
    double[][] b = Stream.generate(system.nextB::clone).limit(x.length).toArray(double[][]::new);
    long start = System.nanoTime();
    Options options = race.options();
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

  private void compareArithmetic(
      String name, int parts, DirectExplanation factors, List<Double> theirs) {
    double ours =
        factors.flops() / (factors.kind().name().endsWith("LU") ? 2 : 1) / (parts * parts);
    if (!theirs.isEmpty() && ours > 0) {
      print(
          "  arithmetic: %.2f times AMD's, %.2f times METIS's",
          ours / theirs.get(0), ours / theirs.get(1));
      ratios.record(
          "arithmetic, the better order's over ours", name, Collections.min(theirs) / ours);
    }
  }

  private void compare(String row, int stage, Result own, List<Result> others) {
    ratios.add(row, own.name, own.seconds[stage], others, each -> each.seconds[stage]);
  }
}
