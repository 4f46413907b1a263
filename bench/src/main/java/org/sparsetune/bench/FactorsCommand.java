package org.sparsetune.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;
import org.sparsetune.solver.TriangularSolver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "factors",
    description =
        "Times IC(0) or ILU(0) beside Jacobi and PETSc's, and the triangular solver's threads.")
final class FactorsCommand implements Callable<Integer> {
  private static final int SUBSTITUTIONS = 50;
  private static final int WARM_ROUNDS = 2;
  private static final double TOLERANCE = 1e-8;

  @Mixin private MeshRace race = new MeshRace();

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println("# " + Hardware.current());
    Options options = Options.defaults().threads(race.threads);
    for (String name : race.names) {
      try (MeshSystem system = new MeshSystem(race.folder, name)) {
        CsrMatrix a = system.matrix;
        boolean symmetric = system.isSymmetric();
        System.out.println(name);
        Supplier<Preconditioner> factors =
            () -> symmetric ? Preconditioner.ic0(a, options) : Preconditioner.ilu0(a, options);
        // PETSc stops on the residual alone, and so does a solve with an absolute tolerance.
        double residual = TOLERANCE * MathArrays.safeNorm(system.b);
        MeshRace.Rival own = time("our factors", system, symmetric, factors, residual);
        List<MeshRace.Rival> all = new ArrayList<>(List.of(own));
        all.add(time("with error check", system, symmetric, factors, 0));
        all.add(time("our jacobi", system, symmetric, () -> Preconditioner.jacobi(a), residual));
        all.addAll(race.rivals(system, "factors"));
        all.forEach(each -> System.out.println(each.describe(own.total(), own.solve())));
        double alone = substitute(system, options.threads(1));
        System.out.printf(
            Locale.ROOT,
            "  the lower triangle takes %.2f ms on one thread, and is %.2f times as fast on all%n",
            alone * 1e3,
            alone / substitute(system, options));
      }
    }
    return 0;
  }

  /** The set-up includes tuning the plan. */
  private MeshRace.Rival time(
      String name,
      MeshSystem system,
      boolean symmetric,
      Supplier<Preconditioner> maker,
      double residual) {
    // Warms the set-up's code.
    IntStream.range(0, WARM_ROUNDS)
        .forEach(_ -> maker.get().apply(system.b, new double[system.b.length]));
    List<MeshRace.Rival> rounds = new ArrayList<>();
    for (int round = 0; round < race.rounds; round++) {
      double[] x = new double[system.b.length];
      long start = System.nanoTime();
      try (Plan plan =
              Plan.tune(
                  system.matrix, Options.defaults().threads(race.threads).keepsNumbering(true));
          Solver solver =
              (symmetric ? Solver.cg(plan) : Solver.bicgstab(plan))
                  .preconditioner(maker.get())
                  .absoluteTolerance(residual)) {
        long ready = System.nanoTime();
        int iterations = solver.solve(system.b, x).orThrow().iterations();
        double seconds = (System.nanoTime() - ready) * 1e-9;
        rounds.add(
            new MeshRace.Rival(name, iterations, (ready - start) * 1e-9, seconds, system.error(x)));
      }
    }
    return Collections.min(rounds, Comparator.comparingDouble(MeshRace.Rival::total));
  }

  private static double substitute(MeshSystem system, Options options) {
    double[] x = new double[system.b.length];
    double least = Double.POSITIVE_INFINITY;
    try (TriangularSolver solver = TriangularSolver.lower(system.matrix, options)) {
      for (int call = 0; call < SUBSTITUTIONS; call++) {
        long start = System.nanoTime();
        solver.solve(system.b, x);
        least = Math.min(least, (System.nanoTime() - start) * 1e-9);
      }
    }
    return least;
  }
}
