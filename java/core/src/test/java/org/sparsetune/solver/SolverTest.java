package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.Systems.chain;
import static org.sparsetune.solver.Systems.plan;

import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Examples;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.solver.Systems.Kind;
import org.sparsetune.solver.Systems.With;

@Timeout(120)
class SolverTest {
  private static final double[][] S = {{4, 1}, {1, 3}};

  @Property(tries = 200, seed = "1")
  void findsAKnownSolutionAtAnyScale(
      @ForAll Kind kind,
      @ForAll @IntRange(min = 1, max = 150) int order,
      @ForAll long seed,
      @ForAll With with,
      @ForAll @IntRange(min = -1, max = 1) int magnitude) {
    Example example =
        Example.of(Systems.dominant(order, seed, kind.needsSymmetry() || with == With.IC0));
    double scale = Math.pow(1e200, magnitude);
    double[] expected =
        Arrays.stream(Examples.realVector(order, seed)).map(v -> v * scale).toArray();
    double[] b = example.times(expected);
    try (Plan plan = Plan.tune(example.matrix())) {
      Solver solver = kind.on(plan, with).tolerance(1e-12);
      // The second solve meets the first one's workspace, and starts from a guess.
      for (double guess : new double[] {0, scale}) {
        double[] x = new double[order];
        Arrays.fill(x, guess);
        assertThat(solver.solve(b, x).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(x).containsExactly(expected, within(1e-8 * scale));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void easyCasesTakeNoWrongTurn(Kind kind) {
    Solver solver = kind.on(plan(new double[] {2, 0}, new double[] {0, 2}));
    double[] x = new double[2];
    assertThat(solver.solve(new double[] {2, 6}, x).iterations()).isOne();
    assertThat(x).containsExactly(new double[] {1, 3}, within(1e-14));
    assertThat(solver.solve(new double[] {2, 6}, x).orThrow().iterations()).isZero();
    assertThat(solver.solve(new double[2], x).orThrow().outcome())
        .isEqualTo(Outcome.ZERO_RIGHT_HAND_SIDE);
    assertThat(x).containsExactly(0, 0);
    assertThat(solver.solve(new double[] {Double.NaN, 1}, x).outcome())
        .isEqualTo(Outcome.NOT_FINITE);
    assertThat(
            kind.on(plan(new double[] {Double.NaN}))
                .solve(new double[] {1}, new double[1])
                .outcome())
        .isEqualTo(Outcome.NOT_FINITE);
  }

  @ParameterizedTest
  @EnumSource
  void limitsListenersAndInterruptsStopIt(Kind kind) {
    Plan plan = Plan.tune(chain(300));
    double[] b = Examples.realVector(300, 1);
    double[] x = new double[300];
    SolveResult limited = kind.on(plan).maxIterations(3).solve(b, x);
    double[] product = new double[300];
    plan.multiply(x, product);
    double squares = IntStream.range(0, 300).mapToDouble(i -> Math.pow(b[i] - product[i], 2)).sum();
    assertThat(limited.residual())
        .isCloseTo(Math.sqrt(squares / Arrays.stream(b).map(v -> v * v).sum()), within(1e-12));
    assertThatThrownBy(limited::orThrow)
        .hasMessageContaining("not converged: ITERATION_LIMIT after 3");
    assertThat(kind.on(plan).listener((i, _) -> i < 2).solve(b, x))
        .extracting(SolveResult::outcome, SolveResult::iterations)
        .containsExactly(Outcome.CANCELLED, 2);
    Thread.currentThread().interrupt();
    assertThat(kind.on(plan).solve(b, x).outcome()).isEqualTo(Outcome.INTERRUPTED);
    assertThat(Thread.interrupted()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void whatCannotBeReachedIsNotCalledConverged(Kind kind) {
    double[] x = new double[2];
    assertThat(
            kind.on(plan(new double[] {1, 1}, new double[] {1, 1}))
                .solve(new double[] {1, 0}, x)
                .converged())
        .isFalse();
    assertThat(Arrays.stream(x)).allMatch(Double::isFinite);
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void aToleranceBelowRoundingEndsAtRounding(Kind kind) {
    SolveResult result =
        kind.on(Plan.tune(chain(300)))
            .tolerance(1e-20)
            .solve(Examples.realVector(300, 1), new double[300]);
    assertThat(result.orThrow().note()).contains("down to rounding");
    assertThat(result.residual()).isLessThan(1e-11);
  }

  private static Outcome outcome(Solver solver, double... b) {
    double[] x = new double[b.length];
    Outcome outcome = solver.solve(b, x).outcome();
    assertThat(Arrays.stream(x)).allMatch(Double::isFinite);
    return outcome;
  }

  @Test
  void eachFailureHasItsName() {
    Plan swap = plan(new double[] {0, 1}, new double[] {1, 0});
    Plan indefinite = plan(new double[] {1, 0}, new double[] {0, -1});
    assertThat(outcome(Solver.bicgstab(swap), 1, 0)).isEqualTo(Outcome.CONVERGED);
    assertThat(outcome(Solver.bicgstab(swap).preconditioner((_, z) -> Arrays.fill(z, 0)), 1, 0))
        .isEqualTo(Outcome.BREAKDOWN);
    assertThat(outcome(Solver.gmres(swap), 1, 0)).isEqualTo(Outcome.CONVERGED);
    assertThat(outcome(Solver.gmres(swap, 1), 1, 0)).isEqualTo(Outcome.STAGNATED);
    assertThat(
            outcome(Solver.gmres(swap).preconditioner(Preconditioner.jacobi(swap.matrix())), 1, 0))
        .isEqualTo(Outcome.ZERO_PIVOT);
    assertThat(outcome(Kind.GMRES.on(plan(new double[][] {{0, 0}, {1, 1}}), With.ILU0), 1, 0))
        .isEqualTo(Outcome.ZERO_PIVOT);
    assertThat(outcome(Solver.cg(indefinite), 0, 1)).isEqualTo(Outcome.NOT_POSITIVE_DEFINITE);
    assertThat(
            outcome(
                Solver.cg(indefinite).preconditioner(Preconditioner.ic0(indefinite.matrix())),
                1,
                1))
        .isEqualTo(Outcome.NOT_POSITIVE_DEFINITE);
    assertThat(outcome(Solver.cg(plan(S)).preconditioner(indefinite::multiply), 0, 1))
        .isEqualTo(Outcome.PRECONDITIONER_NOT_POSITIVE_DEFINITE);
  }

  @Test
  void lsqrFitsALineAndFindsTheShortestSolution() {
    double[] line = new double[2];
    SolveResult fit =
        Solver.lsqr(plan(new double[][] {{1, 0}, {1, 1}, {1, 2}}))
            .solve(new double[] {6, 0, 0}, line)
            .orThrow();
    assertThat(line).containsExactly(new double[] {5, -3}, within(1e-10));
    assertThat(fit.residual()).isCloseTo(Math.sqrt(6) / 6, within(1e-10));
    double[] shortest = new double[2];
    Solver.lsqr(plan(new double[] {3, 4})).solve(new double[] {25}, shortest).orThrow();
    assertThat(shortest).containsExactly(new double[] {3, 4}, within(1e-10));
  }

  @Test
  void reproducibleSolvesAgreeAcrossThreadCounts() {
    CsrMatrix matrix = chain(40_000);
    double[][] x = new double[3][40_000];
    for (int t = 0; t < x.length; t++) {
      try (Plan plan = Plan.tune(matrix, Options.defaults().threads(t + 1).reproducible(true))) {
        Solver.cg(plan).solve(Examples.realVector(40_000, 1), x[t]).orThrow();
      }
      assertThat(Arrays.equals(x[t], x[0])).isTrue();
    }
  }

  @Test
  void refusesWhatDoesNotFit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.cg(plan(new double[] {3, 4})))
        .withMessageContaining("1 x 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.cg(plan(S)).solve(new double[3], new double[2]))
        .withMessageContaining("b has 3");
    assertThatIllegalArgumentException().isThrownBy(() -> Solver.cg(plan(S)).tolerance(Double.NaN));
  }
}
