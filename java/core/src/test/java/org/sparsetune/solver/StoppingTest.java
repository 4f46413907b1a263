package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.sparsetune.solver.Systems.plan;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.Example;
import org.sparsetune.Plan;
import org.sparsetune.solver.Systems.Counting;
import org.sparsetune.solver.Systems.Kind;
import org.sparsetune.solver.Systems.With;

/** When a solve stops, what it then claims, and which x it leaves. */
class StoppingTest {
  private static double[] solved(Solver solver, double[] b, double... guess) {
    solver.solve(b, guess).orThrow();
    return guess;
  }

  @ParameterizedTest
  @EnumSource
  void aPenaltyRowDoesNotHideTheOthers(Kind kind) {
    for (double penalty : new double[] {1e8, 1e16, 1e30}) {
      Plan plan = plan(new double[][] {{penalty, -1, 0}, {-1, 2, -1}, {0, -1, 1}});
      for (With with : With.values()) {
        assertThat(solved(kind.on(plan, with), new double[] {penalty, 0, 0}, 0, 0, 0))
            .containsExactly(new double[] {1, 1, 1}, within(1e-6));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void aResidualThatIsDownToRoundingHasConverged(Kind kind) {
    double[][] steel = Systems.grid(12, 12, 0);
    Arrays.setAll(steel, i -> Systems.map(steel[i], entry -> entry * 2.1e11));
    double[] b = new double[steel.length];
    double[] expected = new double[steel.length];
    for (int i = 0; i < b.length; i++) {
      expected[i] = 0.3 + 0.1 * (i % 12);
      if (i % 12 == 0 || i % 12 == 11) {
        Arrays.fill(steel[i], 0);
        steel[i][i] = 1;
        b[i] = expected[i];
      }
    }
    for (With with : new With[] {With.NONE, With.JACOBI, With.ILU0}) {
      // CG sees a symmetric matrix only if its guess holds the boundary values.
      double[] x = kind.needsSymmetry() ? b.clone() : new double[b.length];
      SolveResult result = kind.on(plan(steel), with).solve(b, x);
      assertThat(result.orThrow().note()).contains("rounding");
      assertThat(result.residual()).isGreaterThan(1e-8);
      assertThat(x).containsExactly(expected, within(1e-11));
    }
  }

  @Test
  void leastSquaresIgnoresTheColumnsUnits() {
    double[] tiny =
        solved(Solver.lsqr(plan(new double[][] {{1, 0}, {0, 1e-9}})), new double[] {1, 1}, 0, 0);
    assertThat(tiny[0]).isCloseTo(1, within(1e-7));
    assertThat(tiny[1]).isCloseTo(1e9, within(1e2));
    Solver large = Solver.lsqr(plan(new double[][] {{1e5, 0}, {0, 1}}));
    assertThat(solved(large, new double[] {1e5, 1}, 1, 50))
        .containsExactly(new double[] {1, 1}, within(1e-7));
  }

  @ParameterizedTest
  @CsvSource({"86400, 0", "86400, 0.5", "60, 0", "60, 0.5", "1, 0", "1, 0.5"})
  void leastSquaresFitsALineThroughUnixTimes(double step, double noise) {
    double[][] a = new double[100][];
    double[] y = new double[100];
    Arrays.setAll(a, i -> new double[] {1, 1.7e9 + step * i});
    // Signs in the order + - - + are orthogonal to every line.
    Arrays.setAll(y, i -> 5 + i + ((i + 1) % 4 < 2 ? noise : -noise));
    double[] line = solved(Solver.lsqr(plan(a)), y, 0, 0);
    assertThat(line[1] * step).isCloseTo(1, within(1e-5));
    assertThat(line[0] + line[1] * 1.7e9).isCloseTo(5, within(1e-3));
  }

  @ParameterizedTest
  @CsvSource({
    "30, NONE, 1e-7",
    "30, JACOBI, 1e-7",
    "30, IC0, 1e-7",
    "20, NONE, 1e-4",
    "9, JACOBI, 1e-6"
  })
  void aSingularSystemWithNoSolutionLeavesItsBestIterate(int side, With with, double offset) {
    Example grid = Example.of(Systems.grid(side, side, 0));
    double[] noise = Systems.random(side * side, 1);
    double mean = Arrays.stream(noise).average().orElseThrow();
    double[] b = Systems.map(noise, entry -> entry - mean + offset);
    double[] x = new double[b.length];
    SolveResult result = Kind.CG.on(Plan.tune(grid.matrix()), with).solve(b, x);
    assertThat(result.converged()).isFalse();
    assertThat(result.note()).contains("singular");
    assertThat(result.iterations()).isLessThan(20 * side);
    assertThat(result.residual())
        .isLessThan(20 * offset)
        .isCloseTo(Systems.residual(grid, b, x), withinPercentage(0.01));
    assertThat(Arrays.stream(x)).allMatch(entry -> Math.abs(entry) < 100);
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void aFailedSolveIsNoWorseThanItsGuess(Kind kind) {
    Example indefinite = Example.of(Systems.grid(15, 15, -1.3));
    double[] b = Systems.random(indefinite.rows(), 1);
    Solver solver = kind.on(Plan.tune(indefinite.matrix()));
    for (int limit = 0; limit < 40; limit++) {
      double[] x = new double[b.length];
      SolveResult result = solver.maxIterations(limit).solve(b, x);
      assertThat(result.residual())
          .isLessThanOrEqualTo(1)
          .isCloseTo(Systems.residual(indefinite, b, x), within(1e-12));
    }
  }

  @ParameterizedTest
  @EnumSource
  void scalingTheWholeMatrixChangesNothing(Kind kind) {
    Example a = Example.of(Systems.grid(10, 10, 0.1));
    double[] expected = Systems.random(a.rows(), 1);
    for (With with : With.values()) {
      int unscaled =
          kind.on(Plan.tune(a.matrix()), with)
              .solve(a.times(expected), new double[100])
              .iterations();
      for (double scale : new double[] {1e155, 1e-170, 1e290, 1e-290, 1e45, 1e-45}) {
        Example scaled = a.map(entry -> entry * scale);
        double[] x = new double[expected.length];
        SolveResult result =
            kind.on(Plan.tune(scaled.matrix()), with).solve(scaled.times(expected), x);
        assertThat(result.orThrow().iterations())
            .as("%s, scaled by %s", with, scale)
            .isCloseTo(unscaled, within(1 + unscaled / 10));
        assertThat(x).containsExactly(expected, within(1e-5));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAbsoluteToleranceEndsASolveEarly(Kind kind) {
    Example a = Example.of(Systems.grid(10, 10, 0.1));
    Solver solver = kind.on(Plan.tune(a.matrix()));
    double[] b = Systems.map(Systems.random(100, 1), entry -> Math.copySign(100, entry));
    int relative = solver.solve(b, new double[100]).iterations();
    double[] x = new double[100];
    SolveResult result = solver.absoluteTolerance(1).solve(b, x).orThrow();
    assertThat(result.iterations()).isLessThan(relative);
    assertThat(1000 * Systems.residual(a, b, x)).isBetween(1e-3, 1.0);
    assertThat(solver.absoluteTolerance(1001).solve(b, new double[100]).iterations()).isZero();
  }

  /** As in an interior-point method. The residual hardly sees the multipliers, which come last. */
  @ParameterizedTest
  @EnumSource(names = {"BICGSTAB", "GMRES"})
  void anIllConditionedSystemIsSolvedUntilXSettles(Kind kind) {
    double[][] stiffness = Systems.grid(10, 10, 0.1);
    double[][] a = new double[150][150];
    for (int i = 0; i < 100; i++) {
      System.arraycopy(Systems.map(stiffness[i], entry -> 1e7 * entry), 0, a[i], 0, 100);
      a[i][100 + i / 2] = 1;
      a[100 + i / 2][i] = 1;
    }
    double[] ones = Systems.map(new double[150], _ -> 1);
    assertThat(solved(kind.on(plan(a), With.ILU0), Example.of(a).times(ones), new double[150]))
        .containsExactly(ones, within(1e-3));
  }

  @Test
  void anOperatorThatChangesIsMeasuredAgain() {
    double[][] a = Systems.grid(5, 5, 1);
    double[] expected = Systems.random(25, 1);
    Counting operator = new Counting(Example.of(a));
    Solver solver = Solver.cg(operator);
    for (double penalty : new double[] {0, 1e30}) {
      a[0][0] += penalty;
      operator.matrix = Example.of(a);
      assertThat(solved(solver, operator.matrix.times(expected), new double[25]))
          .containsExactly(expected, within(1e-6));
    }
  }

  @Test
  void aWellScaledSystemTakesFewExtraProducts() {
    Counting operator = new Counting(Example.of(Systems.grid(30, 30, 0.01)));
    Solver solver = Solver.cg(operator);
    double[] b = Systems.random(900, 1);
    int first = solver.solve(b, new double[900]).orThrow().iterations();
    assertThat(operator.products).isLessThanOrEqualTo(first + 1 + 6);
    operator.products = 0;
    int second = solver.solve(b, new double[900]).iterations();
    assertThat(operator.products).isEqualTo(second + 2);
  }
}
