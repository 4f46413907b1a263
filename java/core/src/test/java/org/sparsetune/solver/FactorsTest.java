package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.Meshes.assertSolves;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.sweep.Wavefronts;

class FactorsTest {
  /** Returns z with L U z = r, for the ILU(0) of the textbook. */
  private static double[] incompleteSolve(double[][] dense, double[] r) {
    double[][] a = Arrays.stream(dense).map(double[]::clone).toArray(double[][]::new);
    double[] z = r.clone();
    for (int i = 0; i < a.length; i++) {
      for (int k = 0; k < i; k++) {
        a[i][k] /= a[k][k];
        z[i] -= a[i][k] * z[k];
        for (int j = k + 1; j < a.length; j++) {
          a[i][j] -= dense[i][j] == 0 ? 0 : a[i][k] * a[k][j];
        }
      }
    }
    for (int i = a.length - 1; i >= 0; i--) {
      for (int j = i + 1; j < a.length; j++) {
        z[i] -= a[i][j] * z[j];
      }
      z[i] /= a[i][i];
    }
    return z;
  }

  /** Returns a matrix with a long first row, whose pattern is not symmetric. */
  private static double[][] lopsided(int order, long seed) {
    double[][] dense = Systems.dominant(order, seed, false);
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 1; i < order; i++) {
      for (int j = 0; j < order; j++) {
        dense[i][j] = i != j && random.nextInt(3) == 0 ? 0 : dense[i][j];
      }
    }
    return dense;
  }

  @Property(tries = 40, seed = "1")
  void incompleteLuIsThatOfTheTextbook(
      @ForAll @IntRange(min = 1, max = 250) int order, @ForAll long seed, @ForAll Backend backend) {
    double[][] dense = lopsided(order, seed);
    double[] r = Systems.random(order, seed);
    double[] z = new double[order];
    Preconditioner.ilu0(Example.of(dense).matrix(), Options.defaults().backend(backend))
        .apply(r, z);
    assertThat(z).containsExactly(incompleteSolve(dense, r), within(1e-12));
  }

  @Property(tries = 40, seed = "1")
  void aTriangularSolveUndoesItsTriangle(
      @ForAll @IntRange(min = 1, max = 250) int order, @ForAll long seed, @ForAll boolean lower) {
    double[][] dense = lopsided(order, seed);
    CsrMatrix whole = Example.of(dense).matrix();
    for (int i = 0; i < order; i++) {
      Arrays.fill(dense[i], lower ? i + 1 : 0, lower ? order : i, 0);
    }
    double[] expected = Systems.random(order, seed);
    double[] x = Example.of(dense).times(expected);
    try (TriangularSolver solver =
        lower ? TriangularSolver.lower(whole) : TriangularSolver.upper(whole)) {
      solver.solve(x, x);
    }
    assertThat(x).containsExactly(expected, within(1e-12));
  }

  @Test
  void aLongArrowIsFactorisedAndSolvedExactly() {
    int order = 200_000;
    CsrMatrix.Builder builder = CsrMatrix.builder(order, order).add(0, 0, 2);
    IntStream.range(1, order)
        .forEach(i -> builder.add(i, i, 2).add(0, i, 1e-6).add(i, i - 1, -1).add(i, 0, 1));
    CsrMatrix a = builder.build();
    assertThat(assertSolves(Solver.gmres(Plan.tune(a)).preconditioner(Preconditioner.ilu0(a)), a))
        .isLessThan(9);
    CsrMatrix lower = a.plus(-1e-6, firstRowBesideTheDiagonal(order));
    double[] x = Systems.random(order, 1);
    double[] solved = Meshes.times(lower, x);
    TriangularSolver.lower(a).solve(solved, solved);
    assertThat(Meshes.distance(solved, x)).isLessThan(1e-12);
  }

  private static CsrMatrix firstRowBesideTheDiagonal(int order) {
    CsrMatrix.Builder builder = CsrMatrix.builder(order, order);
    IntStream.range(1, order).forEach(j -> builder.add(0, j, 1));
    return builder.build();
  }

  @Test
  void factorsInParallelBlocksHalveJacobisIterations() {
    CsrMatrix a = Meshes.shuffled(Meshes.poisson(180), 1);
    Plan plan = Plan.tune(a);
    int jacobi = assertSolves(Solver.cg(plan).preconditioner(Preconditioner.jacobi(a)), a);
    assertThat(assertSolves(Solver.cg(plan).preconditioner(Preconditioner.ic0(a)), a))
        .isLessThan(jacobi / 2);
    double[][] z = new double[2][a.rows()];
    Preconditioner.ic0(a, Options.defaults().threads(1)).apply(Systems.random(a.rows(), 1), z[0]);
    Preconditioner.ic0(a, Options.defaults().backend(Backend.SCALAR))
        .apply(Systems.random(a.rows(), 1), z[1]);
    assertThat(z[0]).isEqualTo(z[1]);
  }

  @ParameterizedTest
  @CsvSource({
    "3, 1, 2, NONE, not symmetric: the entry in row 1 and column 2",
    "3, 1, 2, IC0, not symmetric: the entry in row 1 and column 2",
    "1, 2, 2, NONE, not positive definite: the entry in row 1 and column 2",
    "1, 2, 2, IC0, not positive definite: the entry in row 1 and column 2",
    "3, 1, NaN, NONE, the entry in row 2 and column 1",
    "3, 1, NaN, IC0, the entry in row 2 and column 1"
  })
  void aSymmetricMethodSaysWhatIsWrongAndWhere(
      double diagonal, double above, double below, Systems.With with, String cause) {
    Plan plan =
        Systems.plan(new double[][] {{1, 0, 0}, {0, diagonal, above}, {0, below, diagonal}});
    SolveResult result =
        Systems.Kind.CG.on(plan, with).solve(new double[] {0, 1, 0}, new double[3]);
    assertThat(result.note()).contains(cause);
  }

  @Test
  void aTriangleWithAZeroOnItsDiagonalIsRefused() {
    assertThatThrownBy(
            () -> TriangularSolver.upper(Example.of(new double[][] {{1, 1}, {1, 0}}).matrix()))
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContaining("row 1");
  }

  @Property(tries = 20, seed = "1")
  void incompleteCholeskyIsThatOfTheTextbook(
      @ForAll @IntRange(min = 1, max = 250) int order, @ForAll long seed, @ForAll Backend backend) {
    double[][] dense = Systems.dominant(order, seed, true);
    double[] r = Systems.random(order, seed);
    double[] z = new double[order];
    Preconditioner.ic0(Example.of(dense).matrix(), Options.defaults().backend(backend)).apply(r, z);
    assertThat(z).containsExactly(incompleteSolve(dense, r), within(1e-12));
  }

  @Test
  void largeCholeskyFactorsInFloatsTakeTheIterationsOfDoubles() {
    CsrMatrix a = Meshes.cube(55, 54, 53);
    Plan plan = Plan.tune(a);
    int doubles =
        assertSolves(
            Solver.cg(plan)
                .preconditioner(Preconditioner.ic0(a, Options.defaults().reproducible(true))),
            a);
    assertThat(assertSolves(Solver.cg(plan).preconditioner(Preconditioner.ic0(a)), a))
        .isCloseTo(doubles, within(3));
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true", "false, true"})
  void aLargeTriangleIsSolvedExactlyOnAnyThreads(boolean lower, boolean shuffled) {
    CsrMatrix grid = Meshes.cube(203, 40, 41);
    CsrMatrix a = shuffled ? Meshes.shuffled(grid, 1) : grid;
    try (Csr stored = Insides.borrow(a);
        Wavefronts fronts = new Wavefronts(stored, lower, 2)) {
      assertThat(fronts.order.isOneBlock()).isFalse();
    }
    double[] b = Systems.random(a.rows(), 1);
    double[] expected = new double[b.length];
    int[] columns = new int[7];
    double[] values = new double[7];
    for (int turn = 0; turn < b.length; turn++) {
      int row = lower ? turn : b.length - 1 - turn;
      double rest = b[row];
      for (int k = a.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
        rest -= values[k] * expected[columns[k]];
      }
      expected[row] = rest / a.get(row, row);
    }
    double[][] x = new double[2][b.length];
    for (int k = 0; k < 2; k++) {
      Options options =
          k == 0 ? Options.defaults() : Options.defaults().threads(1).backend(Backend.SCALAR);
      try (TriangularSolver solver =
          lower ? TriangularSolver.lower(a, options) : TriangularSolver.upper(a, options)) {
        solver.solve(b, x[k]);
      }
    }
    assertThat(Meshes.distance(x[0], expected)).isLessThan(1e-12);
    assertThat(x[0]).isEqualTo(x[1]);
  }
}
