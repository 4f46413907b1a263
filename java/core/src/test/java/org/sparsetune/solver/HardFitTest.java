package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.sparsetune.Plan;

class HardFitTest {
  private static void assertFits(Solver solver, HardFit fit, double damping) {
    double[] x = new double[fit.a()[0].length];
    SolveResult result = solver.damping(damping).solve(fit.b(), x).orThrow();
    assertThat(DenseReference.error(x, fit.solution(damping)))
        .as(solver.explain())
        .isLessThan(Math.clamp(30 * result.errorEstimate(), 1e-9, 1e-3));
  }

  @Property(tries = 60, seed = "1")
  void heavyWeightsAreSolvedAndEqualFitsGiveTheShortest(
      @ForAll @IntRange(min = 2, max = 10) int exponent,
      @ForAll boolean isHeld,
      @ForAll long seed) {
    HardFit fit = HardFit.levelling(9, Math.pow(10, exponent), isHeld, new SplittableRandom(seed));
    try (Solver solver = Solver.auto(fit.matrix())) {
      assertFits(solver, fit, 0);
      assertFits(solver, fit, 0.01);
    }
  }

  @Property(tries = 30, seed = "1")
  void lsqrAloneClaimsOnlyTheShortestFit(
      @ForAll @IntRange(min = 2, max = 10) int exponent, @ForAll long seed) {
    HardFit fit = HardFit.levelling(9, Math.pow(10, exponent), false, new SplittableRandom(seed));
    double[] x = new double[81];
    if (Solver.lsqr(Plan.tune(fit.matrix())).solve(fit.b(), x).converged()) {
      assertThat(DenseReference.error(x, fit.solution(0))).isLessThan(1e-3);
    }
  }

  @Property(tries = 20, seed = "1")
  void nearlyParallelColumnsAreSolved(
      @ForAll @IntRange(min = 3, max = 8) int exponent, @ForAll long seed) {
    HardFit fit = HardFit.twins(30, Math.pow(10, -exponent), new SplittableRandom(seed));
    assertFits(Solver.auto(fit.matrix()), fit, 0);
  }

  @Property(tries = 20, seed = "1")
  void aWideMatrixGetsTheShortestSolution(
      @ForAll @IntRange(min = 2, max = 6) int exponent, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    HardFit fit = HardFit.levelling(7, Math.pow(10, exponent), true, random).wide(random);
    Solver solver = Solver.auto(fit.matrix());
    assertFits(solver, fit, 0);
    assertFits(solver, fit, 0.01);
  }

  @Test
  void aPolynomialOfHighDegreeIsFitted() {
    HardFit fit = HardFit.polynomial(14, new SplittableRandom(1));
    assertFits(Solver.auto(fit.matrix()), fit, 0);
  }

  @Test
  void laterFitsGoStraightToTheFactorsAndKeepTheGuessesFreePart() {
    HardFit fit = HardFit.levelling(10, 1e5, false, new SplittableRandom(1));
    Solver solver = Solver.auto(fit.matrix());
    assertFits(solver, fit, 0);
    assertThat(solver.explain()).contains("augmented system, because LSQR was slow");
    double[][] x = new double[2][100];
    Arrays.fill(x[0], 7);
    List<SolveResult> results =
        solver.solve(new double[][] {fit.b(), new double[fit.b().length]}, x);
    assertThat(results.getLast().outcome()).isEqualTo(Outcome.ZERO_RIGHT_HAND_SIDE);
    assertThat(solver.explanation().attempts().getFirst().name()).isEqualTo("direct");
    double[] raised = Arrays.stream(fit.solution(0)).map(height -> height + 7).toArray();
    assertThat(DenseReference.error(x[0], raised)).isLessThan(1e-9);
  }

  @Test
  void theCallersLimitAndListenerStillEndAFit() {
    HardFit fit = HardFit.levelling(10, 1e5, true, new SplittableRandom(1));
    SolveResult limited =
        Solver.auto(fit.matrix()).maxIterations(5).solve(fit.b(), new double[100]);
    assertThat(limited.outcome()).isEqualTo(Outcome.ITERATION_LIMIT);
    assertThat(limited.iterations()).isEqualTo(5);
    Solver heard = Solver.auto(fit.matrix()).listener((iteration, _) -> iteration < 3);
    assertThat(heard.solve(fit.b(), new double[100]).outcome()).isEqualTo(Outcome.CANCELLED);
  }
}
