package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.Meshes.assertSolves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;

class MultigridTest {
  private static Solver cg(CsrMatrix a) {
    return Solver.cg(Plan.tune(a)).preconditioner(Preconditioner.amg(a));
  }

  @Test
  void iterationsHardlyGrowWithTheGrid() {
    int small = assertSolves(cg(Meshes.poisson(60)), Meshes.poisson(60));
    CsrMatrix large = Meshes.shuffled(Meshes.poisson(400), 1);
    assertThat(assertSolves(cg(large), large)).isLessThan(25).isLessThanOrEqualTo(small + 4);
  }

  static Stream<CsrMatrix> hardGrids() {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix poisson = Meshes.poisson(100);
    return Stream.of(
        Meshes.grid(100, 1, (i, _) -> (i / 1000 + i % 100 / 10) % 2 == 0 ? 1e4 : 1),
        Meshes.grid(100, 1, (i, j) -> j == i + 1 ? 1e-3 : 1),
        Meshes.grid(100, 1, (_, _) -> Math.exp(random.nextGaussian())),
        Meshes.grid(100, 1e30, (_, _) -> 1),
        poisson.scaled(1e155),
        poisson.scaled(1e-170),
        poisson.scaled(-1),
        poisson
            .scaled(1e11)
            .withBoundaryValues(new int[] {5, 777}, new double[2], new double[10_000]));
  }

  @ParameterizedTest
  @MethodSource("hardGrids")
  void jumpsAnisotropyPenaltiesUnitsAndSignsCostLittle(CsrMatrix a) {
    assertThat(assertSolves(cg(a), a)).isLessThan(45);
  }

  @ParameterizedTest
  @CsvSource({"1, 5000", "2, 5000", "1, 150", "700, 3", "40, 200"})
  void singularPathsAreSolvedWithABoundedConstant(int count, int length) {
    double[] b = new double[count * length];
    for (int path = 0; path < count; path++) {
      b[path * length] = 1;
      b[(path + 1) * length - 1] = -1;
    }
    double[] x = new double[b.length];
    assertThat(cg(Meshes.paths(count, length)).solve(b, x).orThrow().iterations()).isLessThan(30);
    for (int i = 1; i < x.length; i++) {
      assertThat(i % length == 0 ? 1 : x[i - 1] - x[i]).isCloseTo(1, within(1e-5));
      assertThat(Math.abs(x[i])).isLessThan(10.0 * length);
    }
  }

  /** With central differences at such a Peclet number, plain Gauss-Seidel diverges. */
  @ParameterizedTest
  @ValueSource(doubles = {4, 8})
  void convectionThatOutweighsTheDiagonalIsSolvedAlsoAfterNewValues(double peclet) {
    int side = 120;
    CsrMatrix.Builder wind = CsrMatrix.builder(side * side, side * side);
    for (int i = side; i < side * side; i++) {
      wind.add(i, i - side, -peclet / 2).add(i - side, i, peclet / 2);
      if (i % side > 0) {
        wind.add(i, i - 1, -peclet / 3).add(i - 1, i, peclet / 3);
      }
    }
    CsrMatrix a = Meshes.poisson(side).plus(1, wind.build());
    Solver solver =
        Solver.bicgstab(Plan.tune(a)).preconditioner(Preconditioner.amg(a)).maxIterations(200);
    int first = assertSolves(solver, a);
    assertThat(first).isLessThan(100);
    CsrMatrix tripled = a.scaled(3);
    assertThat(assertSolves(solver.update(tripled), tripled)).isLessThanOrEqualTo(first + 5);
  }

  @Test
  void aGraphWithHubsAndIsolatedVerticesStaysSparse() {
    int vertices = 20_000;
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix.Builder builder = CsrMatrix.builder(vertices + 9, vertices + 9);
    for (int k = 0; k < 3 * vertices; k++) {
      Meshes.addEdge(builder, k % vertices, (int) (vertices * Math.pow(random.nextDouble(), 4)), 1);
    }
    CsrMatrix a = builder.build();
    Multigrid cycle = Preconditioner.amg(a);
    double[] b = Meshes.times(a, Systems.random(a.rows(), 1));
    double[] x = new double[b.length];
    assertThat(Solver.cg(Plan.tune(a)).preconditioner(cycle).solve(b, x).orThrow().iterations())
        .isLessThan(25);
    assertThat(Meshes.distance(Meshes.times(a, x), b)).isLessThan(1e-3);
    assertThat(cycle.levels().stream().mapToLong(Multigrid.Level::nonzeros).sum())
        .isLessThan(3 * a.nonzeros());
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "0.3, 1", "-0.01, 1", "0.3, -1"})
  void aMatrixWithNothingToCoarsenHasOneLevel(double beside, double sign) {
    CsrMatrix.Builder builder = CsrMatrix.builder(50_000, 50_000).add(0, 0, 1);
    IntStream.range(1, 50_000)
        .forEach(i -> builder.add(i, i, 1).add(i, i - 1, beside).add(i - 1, i, beside));
    CsrMatrix a = builder.build().scaled(sign);
    assertThat(Preconditioner.amg(a).levels())
        .containsExactly(new Multigrid.Level(a.rows(), a.nonzeros(), 1, false));
    assertThat(assertSolves(cg(a), a)).isLessThan(15);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void rigidMotionsSpeedUpASlenderSolid(int dimensions) {
    double[] positions = dimensions == 2 ? Meshes.positions(12, 200) : Meshes.positions(5, 5, 70);
    CsrMatrix a = Meshes.truss(dimensions, positions, dimensions == 2 ? 12 : 25);
    int without = assertSolves(cg(a), a);
    Multigrid cycle =
        Preconditioner.amg(
            a, NearNullSpace.ofCoordinates(dimensions, positions), Options.defaults());
    assertThat(assertSolves(Solver.cg(Plan.tune(a)).preconditioner(cycle), a))
        .isLessThan(45)
        .isLessThan(without / 2);

    Solver automatic = Solver.auto(a);
    assertSolves(automatic, a);
    assertThat(automatic.explain()).contains(dimensions + " unknowns a node and " + dimensions);
    assertSolves(automatic.coordinates(dimensions, positions), a);
    assertThat(automatic.explain()).contains((dimensions == 2 ? 3 : 6) + " near-null vectors");
  }

  private static int iterations(CsrMatrix a, double[] positions) {
    try (Multigrid cycle =
            Preconditioner.amg(a, NearNullSpace.ofCoordinates(3, positions), Options.defaults());
        Solver solver = Solver.cg(Plan.tune(a)).preconditioner(cycle)) {
      int iterations = assertSolves(solver, a);
      assertThat(cycle.levels().getLast().solvedDirectly()).isTrue();
      return iterations;
    }
  }

  @Test
  void coordinatesFollowTheNodesOfAScatteredSolid() {
    double[] positions = Meshes.positions(6, 6, 100);
    CsrMatrix a = Meshes.truss(3, positions, 36);
    List<Integer> nodes =
        new ArrayList<>(IntStream.range(0, positions.length / 3).boxed().toList());
    Collections.shuffle(nodes, new SplittableRandom(1));
    int[] order =
        IntStream.range(0, a.rows()).map(row -> 3 * nodes.get(row / 3) + row % 3).toArray();
    CsrMatrix scattered = a.permuted(order);
    try (Csr stored = Insides.borrow(scattered)) {
      assertThat(BreadthFirst.isWorthwhile(stored)).isTrue();
    }
    double[] moved = Arrays.stream(order).mapToDouble(row -> positions[row]).toArray();
    assertThat(iterations(scattered, moved))
        .isLessThan(45)
        .isLessThan(iterations(a, positions) + 10);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 1, 6, 6000})
  void aFrameOfBeamsIsCoarsenedInAnyUnitOfLength(double length) {
    Frame frame = Frame.building(7, 25, length);
    assertThat(iterations(frame.matrix(), frame.positions)).isLessThan(45);
    assertThat(assertSolves(cg(frame.matrix()), frame.matrix())).isLessThan(45);
  }

  @Test
  void theMatrixOfBeamsShowsWhereTheNodesAre() {
    for (Frame frame : List.of(Frame.vault(36), Frame.building(3, 120, 6000))) {
      assertThat(assertSolves(cg(frame.matrix()), frame.matrix()))
          .isLessThan(100)
          .isCloseTo(iterations(frame.matrix(), frame.positions), within(3));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 41})
  void anAutomaticSolveMultipliesWithoutAPlan(int side) {
    CsrMatrix a = Meshes.shuffled(Meshes.cube(side, 41, 43), 1);
    try (Solver solver = Solver.auto(a)) {
      assertSolves(solver, a);
      assertSolves(solver.update(a.scaled(1.2)), a.scaled(1.2));
      assertThat(solver.explain()).contains("amg");
      assertThat(Insides.of(solver.operator().asPlan().orElseThrow()).awaitsTuning()).isTrue();
    }
  }

  @Test
  void aRefreshedHierarchyHasTheBitsOfANewOne() {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix first = Meshes.shuffled(Meshes.poisson(110), 1);
    CsrMatrix next = Meshes.shuffled(Meshes.grid(110, 1, (_, _) -> random.nextDouble(1, 9)), 1);
    double[] r = Systems.random(first.rows(), 1);
    Preconditioner refreshed =
        Preconditioner.amg(first).refreshed(Plan.tune(first).withValues(next));
    assertThat(apply(refreshed, r)).isEqualTo(apply(Preconditioner.amg(next), r));
  }

  @Test
  void aGivenVectorUndoesAScalingOfTheUnknowns() {
    double[] scale =
        new SplittableRandom(1).doubles(10_000, -1, 1).map(v -> v + Math.signum(v)).toArray();
    CsrMatrix a = Meshes.poisson(100).scaled(scale, scale);
    double[] vector = Systems.map(scale, v -> 1 / v);
    // The second vector adds nothing, and must do no harm.
    for (NearNullSpace space :
        List.of(NearNullSpace.of(1, vector), NearNullSpace.of(1, vector, vector))) {
      Solver solver =
          Solver.cg(Plan.tune(a)).preconditioner(Preconditioner.amg(a, space, Options.defaults()));
      assertThat(assertSolves(solver, a)).isLessThan(25);
    }
  }

  @Test
  void aCycleIsSymmetricAndTheSameOnAnyThreadsAndBackEnd() {
    CsrMatrix a = Meshes.shuffled(Meshes.poisson(200), 2);
    double[] u = Systems.random(a.rows(), 1);
    double[] v = Systems.random(a.rows(), 2);
    Options same = Options.defaults().reproducible(true);
    double[] cycled = apply(Preconditioner.amg(a, same.threads(1)), u);
    assertThat(apply(Preconditioner.amg(a, same.threads(5).backend(Backend.SCALAR)), u))
        .isEqualTo(cycled);
    assertThat(Passes.dot(v, cycled, 0, v.length))
        .isCloseTo(Passes.dot(u, apply(Preconditioner.amg(a, same), v), 0, v.length), within(1e-6));
    double[] inFloats = apply(Preconditioner.amg(a, Options.defaults().threads(1)), u);
    assertThat(apply(Preconditioner.amg(a), u)).isEqualTo(inFloats);
    assertThat(Meshes.distance(inFloats, cycled)).isLessThan(1e-2);
  }

  private static double[] apply(Preconditioner preconditioner, double[] r) {
    double[] z = new double[r.length];
    preconditioner.apply(r, z);
    return z;
  }

  @Test
  void aNaNLeavesNoTraceInTheNextCall() {
    Multigrid cycle = Preconditioner.amg(Meshes.poisson(31));
    double[] r = Systems.random(31 * 31, 1);
    double[] first = apply(cycle, r);
    assertThat(apply(cycle, Systems.map(r, _ -> Double.NaN))[0]).isNaN();
    assertThat(apply(cycle, r)).isEqualTo(first);
    cycle.close();
    assertThatIllegalStateException().isThrownBy(() -> apply(cycle, r));
  }

  @ParameterizedTest
  @CsvSource({"12345, NaN, NOT_FINITE", "777, Infinity, NOT_FINITE", "4321, 0, ZERO_PIVOT"})
  void aBadRowIsNamedInTheCallersNumbering(int row, double diagonal, Outcome outcome) {
    CsrMatrix good = Meshes.shuffled(Meshes.poisson(120), 3);
    CsrMatrix a =
        good.plus(
            1,
            CsrMatrix.builder(good.rows(), good.rows())
                .add(row, row, diagonal - good.get(row, row))
                .build());
    Multigrid cycle = Preconditioner.amg(a);
    assertThat(cycle.failure()).contains(outcome);
    assertThat(cycle.note()).contains("row " + row + ",");
  }

  @ParameterizedTest
  @CsvSource({"AUTO, false, 11", "AUTO, true, 9", "SCALAR, false, 3"})
  void severalVectorsGetTheBitsThatEachWouldAlone(
      Backend backend, boolean reproducible, int count) {
    CsrMatrix a = Meshes.shuffled(Meshes.poisson(131), 1);
    Multigrid cycle =
        Preconditioner.amg(a, Options.defaults().backend(backend).reproducible(reproducible));
    double[][] r = new double[count][];
    Arrays.setAll(
        r, v -> Systems.map(Systems.random(a.rows(), v), entry -> entry * Math.pow(1e20, v - 4)));
    double[][] together = new double[count][a.rows()];
    cycle.asOperator(a.rows()).multiply(r, together);
    double[] alone = new double[a.rows()];
    for (int v = 0; v < count; v++) {
      cycle.apply(r[v], alone);
      assertThat(together[v]).isEqualTo(alone);
    }
  }
}
