package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.Example;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;

class LeastSquaresTest {
  /** About a third of the entries are stored, so a small matrix may have empty columns. */
  private static double[][] features(int rows, int cols, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] a = new double[rows][];
    Arrays.setAll(a, _ -> random.doubles(cols, -3, 3).map(v -> Math.abs(v) < 1 ? v : 0).toArray());
    return a;
  }

  /** Solves (Aᵀ A + lambda² I) x = Aᵀ b by Gauss and Jordan. */
  private static double[] ridge(double[][] a, double[] b, double lambda) {
    int n = a[0].length;
    double[][] m = new double[n][n + 1];
    for (int i = 0; i < n; i++) {
      m[i][i] = lambda * lambda;
      for (int row = 0; row < a.length; row++) {
        for (int j = 0; j <= n; j++) {
          m[i][j] += a[row][i] * (j < n ? a[row][j] : b[row]);
        }
      }
    }
    for (int k = 0; k < n; k++) {
      for (int i = 0; i < n; i++) {
        double factor = i == k ? 0 : m[i][k] / m[k][k];
        for (int j = 0; j <= n; j++) {
          m[i][j] -= factor * m[k][j];
        }
      }
    }
    return IntStream.range(0, n).mapToDouble(i -> m[i][n] / m[i][i]).toArray();
  }

  /** A user's own operator, which counts its calls for several vectors. */
  static final class Own implements LinearOperator {
    final Plan plan;
    int calls;

    Own(Plan plan) {
      this.plan = plan;
    }

    @Override
    public int rows() {
      return plan.rows();
    }

    @Override
    public int cols() {
      return plan.cols();
    }

    @Override
    public void multiply(double[] x, double[] y) {
      plan.multiply(x, y);
    }

    @Override
    public void multiply(double[][] x, double[][] y) {
      calls++;
      plan.multiply(x, y);
    }

    @Override
    public void multiplyTransposed(double[] x, double[] y) {
      plan.multiplyTransposed(x, y);
    }
  }

  @Property(tries = 300, seed = "1")
  void dampedFitsOfAnyShapeAreThoseOfTheNormalEquations(
      @ForAll @IntRange(min = 1, max = 30) int rows,
      @ForAll @IntRange(min = 1, max = 30) int cols,
      @ForAll @IntRange(min = 1, max = 11) int count,
      @ForAll @IntRange(min = -2, max = 4) int exponent,
      @ForAll @IntRange(min = 0, max = 7) int variant,
      @ForAll long seed) {
    double[][] a = features(rows, cols, seed);
    double lambda = Math.pow(10, exponent);
    Plan plan = Systems.plan(a);
    Solver solver =
        Solver.lsqr((variant & 1) == 0 ? plan : new Own(plan)).damping(lambda).tolerance(1e-11);
    if ((variant & 2) != 0) {
      solver.columnScaling(true);
    }
    double[][] b = new double[count][];
    double[][] x = new double[count][];
    Arrays.setAll(b, k -> k == 2 ? new double[rows] : Systems.random(rows, seed + k));
    Arrays.setAll(x, k -> (variant & 4) == 0 ? new double[cols] : Systems.random(cols, k));
    List<SolveResult> results = solver.solve(b, x);
    for (int k = 0; k < count; k++) {
      results.get(k).orThrow();
      assertThat(x[k])
          .containsExactly(ridge(a, b[k], lambda), within(1e-5 / Math.max(1, lambda * lambda)));
      if (k != 2) {
        assertThat(results.get(k).residual())
            .isCloseTo(Systems.residual(Example.of(a), b[k], x[k]), within(1e-12));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-5, 1e-7, 1e-9, 1e-14})
  void aTinyDampingGivesTheShortestSolution(double lambda) {
    double[][] a = features(10, 40, 1);
    double[] b = Systems.random(10, 1);
    double[][] x = new double[2][40];
    Solver solver = Solver.auto(Example.of(a).matrix());
    solver.solve(b, x[0]).orThrow();
    solver.damping(lambda).solve(b, x[1]).orThrow();
    assertThat(x[1]).containsExactly(x[0], within(1e-6));
  }

  @Test
  void scalingTheColumnsSavesIterations() {
    double[][] a = features(400, 60, 1);
    Arrays.stream(a).forEach(row -> Arrays.setAll(row, j -> row[j] * Math.pow(1.08, j)));
    double[] b = Systems.random(a.length, 1);
    double[] x = new double[60];
    Solver solver = Solver.lsqr(Systems.plan(a));
    int plain = solver.solve(b, new double[60]).orThrow().iterations();
    assertThat(solver.columnScaling(true).solve(b, x).orThrow().iterations()).isLessThan(plain / 4);
    assertThat(x).containsExactly(ridge(a, b, 0), within(1e-7));
  }

  @Test
  void rightHandSidesShareTheirProducts() {
    Own operator = new Own(Systems.plan(features(200, 150, 1)));
    double[][] b = new double[8][];
    Arrays.setAll(b, k -> Systems.random(200, k));
    int iterations =
        Solver.lsqr(operator).solve(b, new double[8][150]).stream()
            .mapToInt(result -> result.orThrow().iterations())
            .sum();
    assertThat(operator.calls).isLessThan(iterations / 4);
  }

  @Test
  void aSquareSolverTakesSeveralRightHandSidesInTurn() {
    double[][] x = new double[3][2];
    List<SolveResult> results =
        Solver.auto(Example.of(new double[][] {{2, 0}, {0, 4}}).matrix())
            .solve(new double[][] {{2, 4}, {Double.NaN, 0}, {4, 2}}, x);
    assertThat(results)
        .extracting(SolveResult::outcome)
        .containsExactly(Outcome.CONVERGED, Outcome.NOT_FINITE, Outcome.CONVERGED);
    assertThat(x[2]).containsExactly(new double[] {2, 0.5}, within(1e-12));
  }

  @Test
  void wrongArgumentsAreRefused() {
    Plan plan = Systems.plan(new double[][] {{2, 0}, {0, 4}});
    double[][] b = {{1, 2}, {3, 4}};
    double[] x = new double[2];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.cg(plan).damping(1))
        .withMessageContaining("Solver.lsqr");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.lsqr(plan).damping(-1))
        .withMessageContaining("at least 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.lsqr(plan).solve(b, new double[][] {x}))
        .withMessageContaining("holds 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.lsqr(plan).solve(b, new double[][] {x, x}))
        .withMessageContaining("x[1]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.lsqr(plan).solve(b, new double[][] {b[1], x}))
        .withMessageContaining("x[0]");
  }
}
