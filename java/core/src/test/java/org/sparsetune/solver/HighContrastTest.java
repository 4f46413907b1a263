package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/** CG with multigrid where parts are far stiffer than their links. Complete factors check it. */
class HighContrastTest {
  private static final int SIDE = 100;

  /** Returns a grid of cells that each have a conductivity. */
  private static CsrMatrix cells(double tie, IntToDoubleFunction conductivity) {
    return Meshes.grid(
        SIDE,
        tie,
        (i, j) -> 2 / (1 / conductivity.applyAsDouble(i) + 1 / conductivity.applyAsDouble(j)));
  }

  private static CsrMatrix islands(double tie, int side, double contrast) {
    return cells(tie, i -> i / SIDE / side % 2 == 1 && i % SIDE / side % 2 == 1 ? contrast : 1);
  }

  private static double[] sourceAndSink() {
    double[] b = new double[SIDE * SIDE];
    b[15 * SIDE + 15] = 1;
    b[80 * SIDE + 62] = -1;
    return b;
  }

  private static SolveResult solve(CsrMatrix a, Multigrid cycle, double[] b, double[] x) {
    try (cycle;
        Plan plan = Plan.tune(a);
        Solver solver = Solver.cg(plan).preconditioner(cycle)) {
      return solver.solve(b, x);
    }
  }

  private static void assertSolution(CsrMatrix a, double[] b, double[] x) {
    double[] expected = new double[b.length];
    try (DirectSolver factors = DirectSolver.of(a)) {
      factors.solve(b, expected).orThrow();
    }
    assertThat(Meshes.distance(x, expected))
        .isLessThan(1e-4 * Meshes.distance(expected, new double[b.length]));
  }

  private static int iterations(CsrMatrix a, Multigrid cycle, double[] b) {
    double[] x = new double[b.length];
    int iterations = solve(a, cycle, b, x).orThrow().iterations();
    assertSolution(a, b, x);
    return iterations;
  }

  @ParameterizedTest
  @CsvSource({"10, 1e2", "10, 1e4", "10, 1e6", "10, 1e8", "3, 1e4", "3, 1e8"})
  void islandsTakeFewIterationsWhetherTheGridIsHeldOrFloats(int side, double contrast) {
    double[] b = sourceAndSink();
    CsrMatrix held = islands(1, side, contrast);
    assertThat(iterations(held, Preconditioner.amg(held), b)).isLessThan(25);

    CsrMatrix floating = islands(0, side, contrast);
    double[] x = new double[b.length];
    assertThat(solve(floating, Preconditioner.amg(floating), b, x).orThrow().iterations())
        .isLessThan(25);
    // A balanced load draws nothing through a single tie, which only fixes the constant.
    CsrMatrix tie = CsrMatrix.builder(b.length, b.length).add(0, 0, 1).build();
    assertSolution(floating.plus(1, tie), b, Systems.map(x, entry -> entry - x[0]));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e4, 1e8})
  void aFloatingGridWithASourceAndNoSinkIsSingular(double contrast) {
    CsrMatrix a = islands(0, 10, contrast);
    double[] b = sourceAndSink();
    b[0] = 1;
    assertThat(solve(a, Preconditioner.amg(a), b, new double[b.length]).outcome())
        .isEqualTo(Outcome.SINGULAR);
  }

  @ParameterizedTest
  @CsvSource({"1, 1e5", "5, 1e5", "1, 1e12", "10, 1e12"})
  void randomPatchesTakeFewIterations(int side, double contrast) {
    double[] exponents = new SplittableRandom(1).doubles(SIDE * SIDE).toArray();
    CsrMatrix a =
        cells(
            contrast, i -> Math.pow(contrast, exponents[i / SIDE / side * SIDE + i % SIDE / side]));
    assertThat(iterations(a, Preconditioner.amg(a), sourceAndSink())).isLessThan(50);
  }

  private static int iterations(Bricks solid, @Nullable NearNullSpace space) {
    double[] gravity = new double[solid.positions.length];
    Arrays.setAll(gravity, k -> k % 3 == 2 ? -1 : 0);
    Multigrid cycle =
        space == null
            ? Preconditioner.amg(solid.matrix)
            : Preconditioner.amg(solid.matrix, space, Options.defaults());
    return iterations(solid.matrix, cycle, gravity);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e3, 1e8})
  void stiffInclusionsInASolidTakeFewIterations(double contrast) {
    Bricks solid =
        new Bricks(16, 8, 0.3, (x, y, z) -> x % 4 > 1 && y % 4 > 1 && z % 4 > 1 ? contrast : 1);
    assertThat(iterations(solid, NearNullSpace.ofCoordinates(3, solid.positions))).isLessThan(35);
  }

  @Test
  void aNearlyIncompressibleSolidConverges() {
    Bricks solid = new Bricks(24, 4, 0.4999, (_, _, _) -> 1);
    assertThat(iterations(solid, NearNullSpace.ofCoordinates(3, solid.positions))).isLessThan(600);
    assertThat(iterations(solid, null)).isLessThan(2000);
  }
}
