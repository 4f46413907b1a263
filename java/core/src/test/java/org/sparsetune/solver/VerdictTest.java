package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Plan;
import org.sparsetune.solver.Systems.Kind;
import org.sparsetune.solver.Systems.With;

/** Systems whose residual says little of their error. */
class VerdictTest {
  private static CsrMatrix matrix(double[]... rows) {
    return Example.of(rows).matrix();
  }

  private static double[] ones(int count) {
    return Systems.map(new double[count], _ -> 1);
  }

  /**
   * Returns the automatic solver, and each method for a definite matrix with each preconditioner.
   */
  private static List<Solver> solvers(CsrMatrix a) {
    Plan plan = Plan.tune(a);
    List<Solver> all = new ArrayList<>(List.of(Solver.auto(a)));
    for (Kind kind : List.of(Kind.CG, Kind.MINRES, Kind.BICGSTAB, Kind.GMRES)) {
      List.of(With.NONE, With.JACOBI, With.IC0).forEach(with -> all.add(kind.on(plan, with)));
      all.add(kind.on(plan).preconditioner(Preconditioner.amg(a)));
    }
    return all;
  }

  private static void assertRightOrNoClaim(CsrMatrix a, double[] b, double[] expected) {
    for (Solver solver : solvers(a)) {
      double[] x = new double[expected.length];
      SolveResult result = solver.maxIterations(3000).solve(b, x);
      assertThat(result.outcome()).as(solver.explain()).isNotEqualTo(Outcome.SINGULAR);
      if (result.converged()) {
        double size = Meshes.distance(expected, new double[x.length]);
        assertThat(Meshes.distance(x, expected) / size).as(solver.explain()).isLessThan(2e-3);
      }
    }
  }

  private static double[] solved(Solver solver, double... b) {
    double[] x = new double[solver.operator().cols()];
    SolveResult result = solver.solve(b, x);
    assertThat(result.converged()).as(solver.explain()).isTrue();
    return x;
  }

  @Test
  void aLoadThatFreeSpringsCannotBearIsSingular() {
    CsrMatrix a = matrix(new double[][] {{.3, -.3, 0}, {-.3, 1, -.7}, {0, -.7, .7}});
    for (Solver solver : solvers(a)) {
      double[] x = new double[3];
      SolveResult result = solver.solve(new double[] {1, 0, -0.999999}, x);
      assertThat(result.outcome()).as(solver.explain()).isEqualTo(Outcome.SINGULAR);
      assertThat(result.note()).contains("most free to move, counted from 0, are 0, 1, 2");
      assertThat(Meshes.distance(x, new double[3])).as(solver.explain()).isLessThan(1e3);
      x = solved(solver, 1, 0, -1);
      assertThat(x[0] - x[2]).isCloseTo(1 / .3 + 1 / .7, within(1e-6));
    }
  }

  /** Two columns and a beam, with three unknowns a node. Only the feet's heights are held. */
  private static CsrMatrix frameOnRollers() {
    double[][] nodes = {{0, 0}, {0, 3}, {5, 3}, {5, 0}};
    CsrMatrix.Builder frame = CsrMatrix.builder(12, 12);
    for (int member = 0; member < 3; member++) {
      double dx = nodes[member + 1][0] - nodes[member][0];
      double dy = nodes[member + 1][1] - nodes[member][1];
      double length = Math.hypot(dx, dy);
      double c = dx / length;
      double s = dy / length;
      double[] stretch = {-c, -s, 0, c, s, 0};
      double[] shear = {-2 * s / length, 2 * c / length, 1, 2 * s / length, -2 * c / length, 1};
      double[] bend = {0, 0, 1, 0, 0, -1};
      for (int i = 0; i < 6; i++) {
        for (int j = 0; j < 6; j++) {
          double bending = 3 * shear[i] * shear[j] + bend[i] * bend[j];
          double entry = (2.1e9 * stretch[i] * stretch[j] + 1.7e7 * bending) / length;
          frame.add(3 * member + i, 3 * member + j, entry);
        }
      }
    }
    return frame.build().withBoundaryValues(new int[] {1, 10}, new double[2], new double[12]);
  }

  @Test
  void aFrameOnRollersBearsGravityButNoSideLoad() {
    double[] load = new double[12];
    load[4] = -1e4;
    load[7] = -1e4;
    Solver solver = Solver.auto(frameOnRollers());
    assertThat(solved(solver, load)[4]).isCloseTo(-1e4 * 3 / 2.1e9, within(1e-11));
    load[3] = 1e-2;
    SolveResult result = solver.solve(load, new double[12]);
    assertThat(result.outcome()).as(solver.explain()).isEqualTo(Outcome.SINGULAR);
    assertThat(result.note().replaceFirst(".* are ", "").split(", "))
        .containsExactlyInAnyOrder("0", "3", "6", "9");
  }

  @Test
  void aSingularGridSaysSoInAboutTheIterationsOfASolve() {
    CsrMatrix a = Meshes.shuffled(Meshes.grid(150, 0, (_, _) -> 1), 1);
    double[] b = new double[a.rows()];
    b[7] = 1;
    SolveResult result = Solver.auto(a).solve(b, new double[b.length]);
    assertThat(result.outcome()).isEqualTo(Outcome.SINGULAR);
    assertThat(result.iterations()).isLessThan(100);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e4, 1e6, 1e8})
  void aFloatingGridWithIslandsBearsOnlyABalancedLoad(double contrast) {
    CsrMatrix a =
        Meshes.grid(
            60,
            0,
            (i, j) ->
                IntStream.of(i, j).allMatch(k -> k % 20 > 9 && k / 60 % 20 > 9) ? contrast : 1);
    double[] b = new double[a.rows()];
    b[183] = 1;
    b[3285] = -1;
    Solver solver = Solver.auto(a);
    assertThat(Meshes.times(a, solved(solver, b))).containsExactly(b, within(1e-5));
    b[5] = 0.1;
    assertThat(solver.solve(b, new double[b.length]).outcome()).isEqualTo(Outcome.SINGULAR);
  }

  @Test
  void anEmptyRowIsSingularOnlyUnderALoad() {
    Solver solver = Solver.auto(CsrMatrix.builder(2, 2).add(0, 0, 2).build());
    assertThat(solved(solver, 1, 0)[0]).isCloseTo(0.5, within(1e-12));
    assertThat(solver.solve(new double[] {1, 1}, new double[2]).note()).endsWith("are 1");
    assertThat(Solver.auto(CsrMatrix.builder(2, 2).build()).solve(ones(2), new double[2]).outcome())
        .isEqualTo(Outcome.SINGULAR);
  }

  @ParameterizedTest
  @ValueSource(ints = {800, 1000, 1300, 1700, 2000})
  void aFineCantileverIsNotSingular(int elements) {
    double h = 1.0 / elements;
    double[][] element = {
      {12, 6 * h, -12, 6 * h},
      {6 * h, 4 * h * h, -6 * h, 2 * h * h},
      {-12, -6 * h, 12, -6 * h},
      {6 * h, 2 * h * h, -6 * h, 4 * h * h}
    };
    CsrMatrix.Builder beam = CsrMatrix.builder(2 * elements, 2 * elements);
    for (int first = -2; first < 2 * elements - 2; first += 2) {
      for (int i = Math.max(0, -first); i < 4; i++) {
        for (int j = Math.max(0, -first); j < 4; j++) {
          beam.add(first + i, first + j, element[i][j] / (h * h * h));
        }
      }
    }
    double[] b = new double[2 * elements];
    b[b.length - 2] = 1;
    assertThat(solved(Solver.auto(beam.build()), b)[b.length - 2]).isCloseTo(1.0 / 3, within(1e-3));
  }

  private static CsrMatrix twoGrids(int side, double link) {
    int size = side * side;
    CsrMatrix.Builder grids = CsrMatrix.builder(2 * size, 2 * size).add(0, 0, 1);
    for (int i = 0; i < 2 * size; i++) {
      if (i % side > 0) {
        Meshes.addEdge(grids, i, i - 1, 1);
      }
      if (i % size >= side) {
        Meshes.addEdge(grids, i, i - side, 1);
      }
    }
    Meshes.addEdge(grids, size - 1, size, link);
    return grids.build();
  }

  @ParameterizedTest
  @CsvSource({"60, -30", "20, -20", "20, -40", "20, -50"})
  void aGridThatHangsOnAWeakLinkIsNotLeftBehind(int side, int exponent) {
    CsrMatrix a = twoGrids(side, Math.scalb(1.0, exponent));
    double[] b = new double[a.rows()];
    b[0] = 1;
    if (exponent >= -30) {
      assertThat(solved(Solver.auto(a), b)).containsExactly(ones(b.length), within(1e-3));
    }
    if (side < 60) {
      assertRightOrNoClaim(a, b, ones(b.length));
    }
  }

  @Test
  void columnsInOtherUnitsAreAllResolved() {
    double[][] grid = Systems.grid(2, 2, 1);
    for (double[] row : grid) {
      row[0] *= 1e8;
      row[2] *= 1e8;
    }
    CsrMatrix a = matrix(grid);
    double[] b = a.rowSums();
    assertThat(solved(Solver.auto(a), b)).containsExactly(ones(4), within(1e-3));
    assertRightOrNoClaim(a, b, ones(4));
  }

  @Test
  void heavyWeightsInALevellingNetworkGiveTheHeightsOrNoClaim() {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix a = Meshes.grid(40, 1, (_, _) -> random.nextInt(10) == 0 ? 1e10 : 1);
    double[] heights = random.doubles(a.rows(), 99, 101).toArray();
    assertRightOrNoClaim(a, Meshes.times(a, heights), heights);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e6, 1e9, 1e12})
  void patchesOfHighContrastGiveTheAnswerOrNoClaim(double contrast) {
    CsrMatrix a =
        Meshes.grid(
            32,
            1,
            (i, j) -> IntStream.of(i, j).allMatch(k -> k % 8 > 3 && k / 32 % 8 > 3) ? contrast : 1);
    double[] expected = new SplittableRandom(1).doubles(a.rows(), 1, 2).toArray();
    assertRightOrNoClaim(a, Meshes.times(a, expected), expected);
  }

  /** The flow runs towards the only held edge, so the condition number grows exponentially. */
  @ParameterizedTest
  @ValueSource(doubles = {0.05, 0.17, 0.28})
  void convectionAwayFromAFreeEdgeGivesTheAnswerOrNoClaim(double wind) {
    int side = 80;
    CsrMatrix.Builder grid = CsrMatrix.builder(side * side, side * side);
    for (int i = 0; i < side * side; i++) {
      if (i % side == 0) {
        grid.add(i, i, 1);
      } else {
        grid.add(i, i, 1 - wind).add(i, i - 1, wind - 1);
        grid.add(i - 1, i - 1, 1 + wind).add(i - 1, i, -1 - wind);
      }
      if (i >= side) {
        Meshes.addEdge(grid, i, i - side, 1);
      }
    }
    CsrMatrix a = grid.build();
    double[] x = new double[a.rows()];
    Solver solver = Solver.auto(a);
    boolean converged = solver.solve(a.rowSums(), x).converged();
    assertThat(converged || wind > 0.1).as(solver.explain()).isTrue();
    assertThat(converged ? Meshes.distance(x, ones(x.length)) : 0)
        .as(solver.explain())
        .isLessThan(1e-2);
  }

  @Test
  void aSmoothErrorOnALongChainIsNotHiddenByARoughOne() {
    int n = 100_000;
    CsrMatrix.Builder chain = CsrMatrix.builder(n, n).add(0, 0, 1).add(n - 1, n - 1, 1);
    IntStream.range(1, n).forEach(i -> Meshes.addEdge(chain, i, i - 1, 1));
    CsrMatrix a = chain.build();
    double[] expected = new double[n];
    Arrays.setAll(expected, i -> (i % 2 == 0 ? 2 : 0) * Math.sin(Math.PI * (i + 1) / (n + 1)));
    double[] b = Meshes.times(a, expected);
    assertThat(solved(Solver.auto(a), b)).containsExactly(expected, within(2e-3));
    assertThat(Solver.cg(Plan.tune(a)).maxIterations(100).solve(b, new double[n]).converged())
        .isFalse();
  }

  @Test
  void anUnreachableBoundIsIllConditionedWithTheBestX() {
    CsrMatrix a = matrix(new double[][] {{1, 1}, {1, 1 + 1e-14}});
    double[] b = a.rowSums();
    double[] x = new double[2];
    SolveResult result = Solver.auto(a).solve(b, x);
    assertThat(result.outcome()).isEqualTo(Outcome.ILL_CONDITIONED);
    assertThat(result.errorEstimate()).isGreaterThan(1e-3);
    assertThat(Meshes.times(a, x)).containsExactly(b, within(1e-14));
    assertThat(Solver.auto(a).tolerance(1e-4).solve(b, new double[2]).converged()).isTrue();
    assertThat(Solver.auto(a).absoluteTolerance(1e-9).solve(b, new double[2]).converged()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void anEstimateIsUnknownOnlyForABareOperator(Kind kind) {
    Example a = Example.of(Systems.grid(20, 20, 0.01));
    double[] expected = Systems.random(400, 1);
    double[] x = new double[400];
    SolveResult result = kind.on(Plan.tune(a.matrix())).solve(a.times(expected), x);
    double error = Meshes.distance(x, expected);
    assertThat(result.errorEstimate()).isBetween(error / 10, 1000 * error);
    if (kind != Kind.LSQR) {
      result = kind.on(new Systems.Counting(a)).solve(a.times(expected), new double[400]);
      assertThat(result.orThrow().errorEstimate()).isNaN();
    }
  }

  private static List<Solver> fitters(CsrMatrix a) {
    Plan plan = Plan.tune(a);
    return List.of(Solver.auto(a), Solver.lsqr(new LeastSquaresTest.Own(plan)));
  }

  @Test
  void aLineThroughTenTimeStampsHasItsSlope() {
    double[][] a = new double[10][];
    Arrays.setAll(a, i -> new double[] {1, 1.8e9 + i});
    double[] b = IntStream.range(0, 10).mapToDouble(i -> 20 + i).toArray();
    for (Solver solver : fitters(matrix(a))) {
      assertThat(solved(solver, b)[1]).isCloseTo(1, within(1e-3));
    }
  }

  @Test
  void heavyRowsDoNotHideLightOnes() {
    double[] expected = {2, 0};
    for (Solver solver : fitters(matrix(new double[][] {{1e4, 1e4}, {1e4, 1e4}, {1, 0}, {0, 1}}))) {
      assertThat(solved(solver, 1e4, 3e4, 3, 1)).containsExactly(expected, within(1e-3));
    }
    for (Solver solver : fitters(matrix(new double[][] {{1e8, 1e8}, {1, 0}, {0, 1}}))) {
      assertThat(solved(solver, 2e8, 3, 1)).containsExactly(expected, within(1e-3));
    }
  }

  @Test
  void aFitThatBDoesNotReachIsZero() {
    for (Solver solver : fitters(matrix(new double[][] {{.1, .7}, {.1, .7}, {.3, .2}, {.3, .2}}))) {
      assertThat(solved(solver, .3, -.3, .9, -.9)).containsExactly(new double[2], within(1e-12));
    }
  }

  @Test
  void ofEquallyGoodFitsTheShortestIsFound() {
    for (Solver solver : fitters(matrix(new double[][] {{1, 1e4}, {1, 1e4}, {1, 1e4}}))) {
      assertThat(solved(solver, 1, 1, 1))
          .containsExactly(new double[] {1 / (1 + 1e8), 1e4 / (1 + 1e8)}, within(1e-12));
    }
  }

  /** Adding to all workers' effects what is taken from all firms' changes no fitted value. */
  @ParameterizedTest
  @ValueSource(doubles = {1, 1e9})
  void fixedEffectsAreTheShortestBesideARegressorOfAnySize(double size) {
    int workers = 3000;
    int firms = 200;
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix.Builder design = CsrMatrix.builder(4 * workers, workers + firms + 1);
    for (int row = 0; row < 4 * workers; row++) {
      design.add(row, row / 4, 1).add(row, workers + random.nextInt(firms), 1);
      design.add(row, workers + firms, size * random.nextGaussian());
    }
    double[] wages = random.doubles(4L * workers, 5, 6).toArray();
    for (Solver solver : fitters(design.build())) {
      double[] x = solved(solver, wages);
      assertThat(Arrays.stream(x, 0, workers).sum())
          .isCloseTo(Arrays.stream(x, workers, workers + firms).sum(), within(1e-3));
    }
  }

  /** The solve itself is short, since b is an eigenvector. The probe takes thousands of steps. */
  @Test
  void theProbeAfterCgTakesLessThanASecondSolve() {
    try (CsrMatrix a = Meshes.truss(3, Meshes.positions(6, 6, 40), 36);
        Plan plan = Plan.tune(a)) {
      int[] applications = {0};
      Preconditioner counting =
          (r, z) -> {
            applications[0]++;
            System.arraycopy(r, 0, z, 0, r.length);
          };
      double[] b = Systems.random(a.rows(), 1);
      int iterations =
          Solver.cg(plan)
              .preconditioner(counting)
              .solve(b, new double[b.length])
              .orThrow()
              .iterations();
      // Without its head start, the probe takes 96% of the solve's iterations.
      assertThat((double) applications[0] / iterations).isBetween(1.1, 1.8);
    }
  }

  @Test
  void aListenerCancelsALongCheckAndALaterSolveRepeatsIt() {
    int n = 300;
    double[] b =
        IntStream.rangeClosed(1, n).mapToDouble(i -> Math.sin(Math.PI * i * n / (n + 1))).toArray();
    try (CsrMatrix a = Systems.chain(n);
        Plan plan = Plan.tune(a);
        Solver solver = Solver.lsqr(plan)) {
      Set<Integer> heard = new HashSet<>();
      solver.listener((iteration, _) -> heard.add(iteration));
      assertThat(solver.solve(b, new double[n]).outcome()).isEqualTo(Outcome.CANCELLED);
      solver.listener((_, _) -> true).maxIterations(1000);
      assertThat(solver.solve(b, new double[n]).outcome()).isEqualTo(Outcome.ILL_CONDITIONED);
      solver.maxIterations(100_000);
      assertThat(solver.solve(b, new double[n]).outcome()).isEqualTo(Outcome.CONVERGED);
    }
  }
}
