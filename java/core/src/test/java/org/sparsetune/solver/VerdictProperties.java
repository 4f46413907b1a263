package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Plan;
import org.sparsetune.solver.KnownSystem.Family;
import org.sparsetune.solver.Systems.Kind;

/** No solve claims a wrong answer, and every easy one is solved. docs/solvers.md has the rates. */
class VerdictProperties {
  private static final double WRONG = 1e-2;

  @Property(tries = 4000, seed = "25")
  void everyVerdictIsTrue(@ForAll long draw) {
    SplittableRandom random = new SplittableRandom(draw);
    Family family = oneOf(random, Family.values());
    KnownSystem system =
        KnownSystem.draw(family, random.nextInt(2, 25), random.nextDouble(16), random.nextLong());
    double[] x = new double[system.x().length];
    try (CsrMatrix matrix = Example.of(system.a()).matrix();
        Plan plan = Plan.tune(matrix);
        Solver solver = solverFor(family, system, plan, random)) {
      SolveResult result = solver.solve(system.b(), x);
      check(system, x, result, "%s %d: %s".formatted(family, draw, solver.explain()));
    }
  }

  @Property(tries = 3000, seed = "27")
  void everyDirectVerdictIsTrue(@ForAll long draw) {
    SplittableRandom random = new SplittableRandom(draw);
    Family family =
        oneOf(
            random, Arrays.stream(Family.values()).filter(f -> !f.isFit()).toArray(Family[]::new));
    KnownSystem system =
        KnownSystem.draw(family, random.nextInt(2, 25), random.nextDouble(16), random.nextLong());
    double[] x = new double[system.x().length];
    try (CsrMatrix matrix = Example.of(system.a()).matrix();
        DirectSolver solver = DirectSolver.of(matrix)) {
      SolveResult result = solver.solve(system.b(), x);
      check(system, x, result, "%s %d: %s".formatted(family, draw, result));
    }
  }

  private static void check(KnownSystem system, double[] x, SolveResult result, String story) {
    Statistics.label("outcome").collect(result.outcome());
    assertThat(Arrays.stream(x)).as(story).allMatch(Double::isFinite);
    if (!system.isSolvable()) {
      assertThat(result.converged()).as(story).isFalse();
      Statistics.label("without a solution").collect(result.outcome());
      return;
    }
    assertThat(result.converged() || !system.isEasy()).as(story).isTrue();
    assertThat(result.outcome()).as(story).isNotEqualTo(Outcome.SINGULAR);
    if (result.converged()) {
      double error = system.error(x);
      assertThat(error).as(story).isLessThan(WRONG);
      assertThat(result.errorEstimate()).as(story).isBetween(0.0, 1e-3);
      long decades = Math.round(Math.log10(result.errorEstimate() / Math.max(error, 1e-16)));
      Statistics.label("estimate over error, in powers of ten").collect(decades);
    }
  }

  @SafeVarargs
  private static <T> T oneOf(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Solver solverFor(
      Family family, KnownSystem system, Plan plan, SplittableRandom random) {
    if (random.nextInt(3) == 0) {
      return Solver.auto(plan.matrix());
    }
    if (family.isFit()) {
      return Solver.lsqr(plan);
    }
    // Only a definite matrix suits CG, and only its diagonal suits Jacobi.
    if (!system.isSymmetric()) {
      return Solver.gmres(plan);
    }
    Kind kind = oneOf(random, Kind.CG, Kind.MINRES, Kind.BICGSTAB, Kind.GMRES);
    if (random.nextInt(4) == 0 && family != Family.SINGULAR) {
      return kind.on(plan).preconditioner(Preconditioner.amg(plan.matrix()));
    }
    Solver solver = kind == Kind.GMRES ? Solver.gmres(plan, 300) : kind.on(plan);
    return random.nextBoolean() && family != Family.SCALED
        ? solver
        : solver.preconditioner(Preconditioner.jacobi(plan.matrix()));
  }
}
