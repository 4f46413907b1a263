package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.Meshes.assertSolves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.face.BuiltIn;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.saddle.SaddleBlocks;

class SaddlePointTest {
  /**
   * The terms of flow on a staggered square grid. One pressure is left out, which fixes the rest.
   */
  record Flow(double viscosity, double friction, double wind, double stabilisation) {
    CsrMatrix on(int side) {
      return entries(side).build();
    }

    CsrMatrix.Builder entries(int side) {
      int faces = side * (side - 1);
      int rows = 2 * faces + side * side - 1;
      CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
      for (int row = 0; row < 2 * faces; row++) {
        int along = row % faces % (side - 1);
        int across = row % faces / (side - 1);
        builder.add(row, row, 4 * viscosity + friction + wind);
        if (along > 0) {
          builder.add(row, row - 1, -viscosity - wind).add(row - 1, row, -viscosity);
        }
        if (across > 0) {
          builder.add(row, row - side + 1, -viscosity).add(row - side + 1, row, -viscosity);
        }
        for (int end = 0; end < 2; end++) {
          int cell = row < faces ? across * side + along + end : (along + end) * side + across;
          if (cell > 0) {
            builder
                .add(row, 2 * faces + cell - 1, 2 * end - 1)
                .add(2 * faces + cell - 1, row, 2 * end - 1);
          }
        }
      }
      if (stabilisation > 0) {
        IntStream.range(2 * faces, rows).forEach(row -> builder.add(row, row, -stabilisation));
      }
      return builder;
    }
  }

  static final Flow STOKES = new Flow(1, 0, 0, 0);

  static Stream<Flow> symmetricFlows() {
    return Stream.of(
        STOKES,
        new Flow(1e-3, 0, 0, 0),
        new Flow(1, 0.05, 0, 0),
        new Flow(0, 1, 0, 0),
        new Flow(1, 0, 0, 0.1));
  }

  @ParameterizedTest
  @MethodSource("symmetricFlows")
  void theTriangularFormTakesFewIterationsInAnyNumberingAndSign(Flow flow) {
    for (CsrMatrix a : List.of(flow.on(50), Meshes.shuffled(flow.on(100), 1).scaled(-1))) {
      try (Solver solver = triangular(a)) {
        assertThat(assertSolves(solver, a)).isLessThan(80);
        assertThat(solver.explanation().levels()).isNotEmpty();
      }
      assertSolves(Solver.auto(a), a);
    }
  }

  /** The automatic solver takes this form in space, and complete factors in the plane. */
  private static Solver triangular(CsrMatrix a) {
    try (Csr stored = Insides.borrow(a)) {
      Resources all = Insides.of(Options.defaults());
      return Solver.bicgstab(Plan.tune(a))
          .preconditioner(
              new BuiltIn(new SaddleBlocks(stored, SaddleBlocks.Form.TRIANGULAR, null, all)));
    }
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void bothFormsWorkOnEachBackEndAndCanGiveTheSameBits(Backend backend) {
    Options options = Options.defaults().backend(backend);
    CsrMatrix a = new Flow(1, 0.05, 0, 0).on(50);
    try (Solver diagonal =
        Solver.minres(Plan.tune(a, options))
            .preconditioner(Preconditioner.saddlePoint(a, options))) {
      assertThat(assertSolves(diagonal, a)).isLessThan(250);
    }
    double[] r = Systems.random(a.rows(), 1);
    double[][] z = new double[2][r.length];
    for (int k = 0; k < 2; k++) {
      Options same = (k == 0 ? options : options.backend(Backend.SCALAR)).reproducible(true);
      try (Csr stored = Insides.borrow(a);
          SaddleBlocks triangular =
              new SaddleBlocks(stored, SaddleBlocks.Form.TRIANGULAR, null, Insides.of(same))) {
        triangular.apply(r, z[k]);
        assertThat(
                assertSolves(
                    Solver.bicgstab(Plan.tune(a, same)).preconditioner(new BuiltIn(triangular)), a))
            .isLessThan(80);
      }
    }
    assertThat(z[0]).isEqualTo(z[1]);
  }

  @Test
  void aLoadOnTheConstraintsAloneDoesNotBreakBicgstab() {
    CsrMatrix a = new Flow(0, 1, 0, 0).on(40);
    double[] b = Systems.random(a.rows(), 1);
    Arrays.fill(b, 0, 2 * 40 * 39, 0);
    SolveResult result = triangular(a).solve(b, new double[b.length]).orThrow();
    assertThat(result.iterations()).isLessThan(20);
  }

  enum Tie {
    NONE,
    CHAIN,
    STAR
  }

  /** A free truss of steel. Multipliers of unit size hold one end, and may tie the other. */
  private static CsrMatrix heldByMultipliers(double[] positions, int endNodes, Tie tie) {
    int n = positions.length;
    int end = 3 * endNodes;
    int rows = n + end + (tie == Tie.NONE ? 0 : end - 3);
    CsrMatrix truss = Meshes.truss(3, positions, endNodes).scaled(2e11);
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    int[] columns = new int[n];
    double[] values = new double[n];
    for (int i = 0; i < n; i++) {
      for (int k = truss.copyRow(i, columns, values, 0) - 1; k >= 0; k--) {
        builder.add(i, columns[k], values[k] - (i < end && columns[k] == i ? 10 * 2e11 : 0));
      }
    }
    for (int k = 0; k < end; k++) {
      builder.add(n + k, k, 1).add(k, n + k, 1);
    }
    for (int row = n + end, k = 3; row < rows; row++, k++) {
      int other = n - end + (tie == Tie.CHAIN ? k - 3 : k % 3);
      builder.add(row, n - end + k, 1).add(n - end + k, row, 1);
      builder.add(row, other, -1).add(other, row, -1);
    }
    return builder.build();
  }

  @ParameterizedTest
  @EnumSource(Tie.class)
  void multigridHoldsForASolidWithMultipliers(Tie tie) {
    double[] positions = Meshes.positions(9, 9, 16);
    CsrMatrix a = heldByMultipliers(positions, 81, tie);
    double[] gravity = new double[a.rows()];
    Arrays.setAll(gravity, i -> i < positions.length && i % 3 == 0 ? 1e3 : 0);
    double[][] x = new double[3][a.rows()];
    DirectSolver.of(a).solve(gravity, x[0]).orThrow();
    NearNullVectors modes = NearNullSpace.ofCoordinates(3, positions).modesFor(positions.length);
    try (Csr stored = Insides.borrow(a);
        SaddleBlocks blocks =
            new SaddleBlocks(
                stored, SaddleBlocks.Form.TRIANGULAR, modes, Insides.of(Options.defaults()))) {
      Solver solver = Solver.gmres(Plan.tune(a)).preconditioner(new BuiltIn(blocks));
      assertThat(solver.solve(gravity, x[1]).orThrow().iterations()).isLessThan(90);
    }
    Solver.auto(a).coordinates(3, positions).solve(gravity, x[2]).orThrow();
    double[] displacements = Arrays.copyOf(x[0], positions.length);
    for (double[] found : List.of(x[1], x[2])) {
      assertThat(DenseReference.error(found, x[0])).isLessThan(1e-5);
      assertThat(DenseReference.error(Arrays.copyOf(found, positions.length), displacements))
          .isLessThan(1e-5);
    }
  }

  @Test
  void convectionAndNewValuesAreSolved() {
    Solver solver = triangular(STOKES.on(60).inRowOrder());
    assertSolves(solver, STOKES.on(60));
    CsrMatrix windy = new Flow(1, 0, 0.2, 0).on(60);
    assertSolves(solver.update(Meshes.values(windy)), windy);
    assertThat(solver.explain()).contains("bicgstab with saddle: CONVERGED");
  }

  @ParameterizedTest
  @MethodSource("symmetricFlows")
  void minresTakesTheBlocksOfEitherSign(Flow flow) {
    for (CsrMatrix a : List.of(flow.on(40), flow.on(40).scaled(-1))) {
      Solver solver = Solver.minres(Plan.tune(a)).preconditioner(Preconditioner.saddlePoint(a));
      assertThat(assertSolves(solver, a)).isLessThan(250);
    }
  }

  @Property(tries = 50, seed = "1")
  void minresSolvesIndefiniteSystemsAndItsResidualNeverRises(
      @ForAll @IntRange(min = 1, max = 80) int order, @ForAll long seed) {
    double[][] dense = Systems.dominant(order, seed, true);
    IntStream.range(0, order).filter(i -> i % 3 == 0).forEach(i -> dense[i][i] *= -1);
    double[] expected = Systems.random(order, seed);
    double[] x = new double[order];
    List<Double> heard = new ArrayList<>();
    Solver.minres(Systems.plan(dense))
        .listener((_, residual) -> heard.add(residual))
        .solve(Example.of(dense).times(expected), x)
        .orThrow();
    assertThat(x).containsExactly(expected, within(1e-6));
    IntStream.range(1, heard.size())
        .forEach(k -> assertThat(heard.get(k)).isLessThan(1.001 * heard.get(k - 1)));
  }

  @Test
  void minresNamesWhatItCannotUse() {
    Plan indefinite = Systems.plan(new double[][] {{1, 0}, {0, -1}});
    Solver solver =
        Solver.minres(indefinite).preconditioner(Preconditioner.jacobi(indefinite.matrix()));
    assertThat(solver.solve(new double[] {1, 2}, new double[2]).outcome())
        .isEqualTo(Outcome.PRECONDITIONER_NOT_POSITIVE_DEFINITE);

    double[] x = new double[2];
    SolveResult result =
        Solver.minres(Systems.plan(new double[][] {{1, 0}, {0, 0}})).solve(new double[] {1, 1}, x);
    assertThat(result.converged()).isFalse();
    assertThat(result.note()).contains("singular");
    assertThat(x[0]).isCloseTo(1, within(1e-12));

    Plan lopsided = Systems.plan(new double[][] {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}});
    assertThat(Solver.minres(lopsided).solve(new double[] {1, 2, 0}, new double[3]).note())
        .contains("not symmetric");
  }

  @Test
  void theBlocksOfAMatrixWithoutBothKindsOfRowStillApply() {
    CsrMatrix definite = Meshes.poisson(20);
    assertSolves(
        Solver.minres(Plan.tune(definite)).preconditioner(Preconditioner.saddlePoint(definite)),
        definite);
    CsrMatrix hollow = Example.of(new double[][] {{0, 2}, {2, 0}}).matrix();
    assertSolves(
        Solver.minres(Plan.tune(hollow)).preconditioner(Preconditioner.saddlePoint(hollow)),
        hollow);
  }
}
