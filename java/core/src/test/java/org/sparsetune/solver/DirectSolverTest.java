package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.DenseReference.error;
import static org.sparsetune.solver.DenseReference.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleSupplier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.solver.DirectExplanation.Kind;

/** The direct solver's verdicts on hard systems, its life, and its guards. */
class DirectSolverTest {
  private static final double[][] SMALL = {{4, 1}, {1, 3}};

  private static void link(CsrMatrix.Builder builder, int i, int j, double weight) {
    builder.add(i, i, weight).add(j, j, weight).add(i, j, -weight).add(j, i, -weight);
  }

  private static void addGrid(CsrMatrix.Builder to, int first, int side, DoubleSupplier weight) {
    for (int i = 0; i < side * side; i++) {
      if (i % side > 0) {
        link(to, first + i, first + i - 1, weight.getAsDouble());
      }
      if (i >= side) {
        link(to, first + i, first + i - side, weight.getAsDouble());
      }
    }
  }

  /** Returns a cube of 8,000 unknowns, whose fronts are cut into tiles. */
  private static CsrMatrix cube(Kind kind) {
    int side = 20;
    int n = side * side * side;
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix.Builder builder = CsrMatrix.builder(n, n);
    for (int i = 0; i < n; i++) {
      builder.add(i, i, kind == Kind.CHOLESKY ? 6.1 : random.nextGaussian());
      for (int step = 1; step < n; step *= side) {
        if (i / step % side > 0) {
          builder
              .add(i, i - step, -1)
              .add(i - step, i, kind == Kind.LU ? random.nextGaussian() : -1);
        }
      }
    }
    return builder.build();
  }

  private static double[] filled(int length, double value) {
    return IntStream.range(0, length).mapToDouble(_ -> value).toArray();
  }

  private static double[] times(CsrMatrix a, double[] x) {
    try (CsrMatrix scaled = a.scaled(null, x)) {
      return scaled.rowSums();
    }
  }

  private static SolveResult solve(CsrMatrix matrix, double[] b, double[] x) {
    try (matrix;
        DirectSolver solver = DirectSolver.of(matrix)) {
      return solver.solve(b, x);
    }
  }

  @Test
  void tellsASingularSystemWithNoSolutionFromOneWithMany() {
    double[][] chain = {{.3, -.3, 0}, {-.3, 1, -.7}, {0, -.7, .7}};
    double[] x = new double[3];
    SolveResult result = solve(sparse(chain), new double[] {1, 0, -0.999999}, x);
    assertThat(result.outcome()).isEqualTo(Outcome.SINGULAR);
    assertThat(result.note()).containsPattern("unknown \\d is free to move");
    assertThat(DenseReference.largest(x)).isLessThan(10);

    solve(sparse(chain), new double[] {1, 0, -1}, x).orThrow();
    assertThat(x[0] - x[2]).isCloseTo(1 / .3 + 1 / .7, within(1e-12));
  }

  /** Two posts and a beam, each with a stretching and a bending stiffness, stand on rollers. */
  @Test
  void aFrameOnRollersCarriesGravityButNoSideLoad() {
    CsrMatrix.Builder frame = CsrMatrix.builder(10, 10);
    addMember(frame, new int[] {2, -1, 3, 4, 5, 6}, true);
    addMember(frame, new int[] {0, -1, 1, 7, 8, 9}, true);
    addMember(frame, new int[] {4, 5, 6, 7, 8, 9}, false);
    double[] load = {0, 0, 0, 0, 0, -1e4, 0, 0, -1e4, 0};
    solve(frame.build(), load, new double[10]).orThrow();
    load[4] = 1e-2;
    SolveResult result = solve(frame.build(), load, new double[10]);
    assertThat(result.outcome()).isEqualTo(Outcome.SINGULAR);
    assertThat(result.note()).containsPattern("unknown [0247] is free");
  }

  private static void addMember(CsrMatrix.Builder frame, int[] unknowns, boolean isUpright) {
    int along = isUpright ? 1 : 0;
    add(frame, new int[] {unknowns[along], unknowns[3 + along]}, 7e8, new double[] {1, -1, -1, 1});
    int[] bending = {unknowns[1 - along], unknowns[2], unknowns[4 - along], unknowns[5]};
    add(frame, bending, 2e7 / 27, hermite(isUpright ? -3 : 3));
  }

  private static double[] hermite(double h) {
    return new double[] {
      12, 6 * h, -12, 6 * h, 6 * h, 4 * h * h, -6 * h, 2 * h * h, -12, -6 * h, 12, -6 * h, 6 * h,
      2 * h * h, -6 * h, 4 * h * h
    };
  }

  private static void add(CsrMatrix.Builder to, int[] unknowns, double factor, double[] element) {
    for (int k = 0; k < element.length; k++) {
      int i = unknowns[k / unknowns.length];
      int j = unknowns[k % unknowns.length];
      if (i >= 0 && j >= 0) {
        to.add(i, j, factor * element[k]);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {800, 1300, 2000})
  void aLongCantileverIsNotSingular(int elements) {
    int n = 2 * elements;
    CsrMatrix.Builder beam = CsrMatrix.builder(n, n);
    for (int first = -2; first < n - 2; first += 2) {
      int[] unknowns = IntStream.range(first, first + 4).toArray();
      add(beam, unknowns, Math.pow(elements, 3), hermite(1.0 / elements));
    }
    double[] x = new double[n];
    x[n - 2] = 1;
    solve(beam.build(), x, x).orThrow();
    assertThat(x[n - 2]).isCloseTo(1.0 / 3, within(1e-4));
  }

  @Test
  void aWeakLinkStillHoldsAGrid() {
    int n = 2 * 3600;
    CsrMatrix.Builder grids = CsrMatrix.builder(n, n).add(0, 0, 1);
    addGrid(grids, 0, 60, () -> 1);
    addGrid(grids, n / 2, 60, () -> 1);
    link(grids, n / 2 - 1, n / 2, 0x1p-30);
    double[] x = new double[n];
    x[0] = 1;
    solve(grids.build(), x, x).orThrow();
    assertThat(error(x, filled(n, 1))).isLessThan(1e-4);
  }

  @Test
  void aLargeFloatingGridHasOneZeroEigenvalue() {
    int n = 200 * 200;
    SplittableRandom random = new SplittableRandom(2);
    CsrMatrix.Builder grid = CsrMatrix.builder(n, n);
    addGrid(grid, 0, 200, () -> Math.exp(random.nextGaussian()));
    try (CsrMatrix matrix = grid.build();
        DirectSolver solver = DirectSolver.of(matrix)) {
      assertThat(solver.inertia()).isEqualTo(new Inertia(n - 1, 0, 1));
      assertThat(solver.conditionEstimate()).isInfinite();
      assertThatThrownBy(solver::inverseDiagonal).hasMessageContaining("free to move");
      double[] b = new double[n];
      b[0] = 1;
      assertThat(solver.solve(b, new double[n]).outcome()).isEqualTo(Outcome.SINGULAR);
      // Spread over all rows, this mismatch is within the tolerance, though in one row it is not.
      b[n - 1] = -1 + 1e-7;
      assertThat(solver.solve(b, new double[n]).orThrow().residual()).isLessThan(1e-8);
    }
  }

  @Test
  void columnsInOtherUnitsComeOutRight() {
    double[][] a = {{3e8, -1, -1e8, 0}, {-1e8, 3, 0, -1}, {-1e8, 0, 3e8, -1}, {0, -1, -1e8, 3}};
    double[] x = new double[4];
    solve(sparse(a), DenseReference.times(a, filled(4, 1)), x).orThrow();
    assertThat(x).containsExactly(filled(4, 1), within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e8, 1e10, 1e12, 1e13})
  void heavyWeightsGiveThreeDigitsOrNoClaim(double heavy) {
    int n = 40 * 40;
    SplittableRandom random = new SplittableRandom(3);
    CsrMatrix.Builder network = CsrMatrix.builder(n, n).add(0, 0, 1);
    addGrid(network, 0, 40, () -> random.nextDouble(1, 2) * (random.nextInt(10) == 0 ? heavy : 1));
    double[] heights = random.doubles(n, 99, 101).toArray();
    CsrMatrix matrix = network.build();
    double[] x = new double[n];
    SolveResult result = solve(matrix, times(matrix, heights), x);
    assertThat(result.converged() || heavy > 1e8).isTrue();
    assertThat(!result.converged() || error(x, heights) < 1e-3).as("%s", result).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"1e6, 5", "1e10, 30", "1e12, 5", "1e12, 20", "1e14, 10", "1e18, 10"})
  void heavyPatchesGiveThreeDigitsOrNoClaim(double contrast, int patch) {
    int side = 60;
    IntPredicate isHeavy = i -> i % side / patch % 2 == 1 && i / side / patch % 2 == 1;
    CsrMatrix.Builder grid = CsrMatrix.builder(side * side, side * side).add(0, 0, 1);
    for (int i = 1; i < side * side; i++) {
      for (int j : new int[] {i % side > 0 ? i - 1 : -1, i - side}) {
        if (j >= 0) {
          link(grid, i, j, isHeavy.test(i) && isHeavy.test(j) ? 1.1 * contrast : 1);
        }
      }
    }
    double[] x = new double[side * side];
    x[0] = 1;
    SolveResult result = solve(grid.build(), x, x);
    assertThat(result.converged() || contrast > 1e6).isTrue();
    assertThat(!result.converged() || error(x, filled(x.length, 1)) < 1e-3)
        .as("%s", result)
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"CHOLESKY", "LDLT", "LU"})
  void givesTheSameBitsOnAnyNumberOfThreads(Kind kind) {
    List<double[][]> runs = new ArrayList<>();
    try (CsrMatrix matrix = cube(kind)) {
      double[] expected = new SplittableRandom(4).doubles(matrix.rows()).toArray();
      double[] b = times(matrix, expected);
      for (int threads : new int[] {1, 2, 7}) {
        try (DirectSolver solver = DirectSolver.of(matrix, Options.defaults().threads(threads))) {
          double[][] x = new double[2][b.length];
          solver.solve(new double[][] {b, b}, x);
          SolveResult result = solver.solve(b, x[0]).orThrow();
          assertThat(error(x[0], expected)).isLessThan(1e-7);
          assertThat(solver.explanation().kind()).isEqualTo(kind);
          assertThat(solver.explanation().delayedPivots() > 0).isEqualTo(kind != Kind.CHOLESKY);
          double[] facts = {result.residual(), result.errorEstimate(), solver.logDeterminant()};
          runs.add(new double[][] {x[0], x[1], facts, solver.inverseDiagonal()});
        }
      }
    }
    assertThat(runs).allMatch(run -> Arrays.deepEquals(run, runs.getFirst()));
  }

  @Test
  void reproducibleGivesTheSameBitsOnEveryBackEnd() {
    List<double[]> solutions = new ArrayList<>();
    try (CsrMatrix matrix = cube(Kind.LDLT)) {
      for (Backend backend : List.of(Backend.AUTO, Backend.VECTOR)) {
        Options options = Options.defaults().backend(backend).reproducible(true);
        try (DirectSolver solver = DirectSolver.of(matrix, options)) {
          double[] x = filled(matrix.rows(), 1);
          solver.solve(x, x).orThrow();
          solutions.add(x);
        }
      }
    }
    assertThat(solutions.getFirst()).isEqualTo(solutions.getLast());
  }

  @Test
  void aBandIsStoredWithFewZeros() {
    int side = 150;
    CsrMatrix.Builder grid = CsrMatrix.builder(side * side, side * side).add(0, 0, 1);
    addGrid(grid, 0, side, () -> 1);
    int[] rowByRow = IntStream.range(0, side * side).toArray();
    try (CsrMatrix matrix = grid.build();
        DirectSolver solver = DirectSolver.builder(matrix).ordering(rowByRow).factorise()) {
      assertThat(solver.explanation().entries() / Math.pow(side, 3)).isBetween(0.99, 1.3);
    }
  }

  @Test
  void explainsItsFactors() {
    double[][] arrow = {{9, 1, 1}, {1, 9, 1}, {1, 1, 9}};
    try (CsrMatrix matrix = sparse(arrow);
        DirectSolver solver =
            DirectSolver.builder(matrix).ordering(new int[] {2, 0, 1}).factorise()) {
      assertThat(solver.explanation().flops()).isEqualTo(9 + 4 + 1);
      assertThat(solver.explain())
          .startsWith("supernodal Cholesky, ordered by the given order: 6 entries");
    }
  }

  @Test
  void reportsProgressOnTheCallingThreadAndStopsWhenInterrupted() {
    Thread caller = Thread.currentThread();
    List<Double> shares = new ArrayList<>();
    try (CsrMatrix matrix = cube(Kind.CHOLESKY)) {
      DirectSolver.Builder builder =
          DirectSolver.builder(matrix).options(Options.defaults().threads(1));
      builder.progress(share -> shares.add(Thread.currentThread().equals(caller) ? share : -1));
      builder.factorise().close();
      assertThat(shares)
          .hasSizeGreaterThan(5)
          .isSorted()
          .allMatch(share -> share > 0)
          .endsWith(1.0);

      long held = MemoryBudget.heldBytes();
      assertThatThrownBy(builder.progress(_ -> caller.interrupt())::factorise)
          .isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(MemoryBudget.heldBytes()).isLessThanOrEqualTo(held);
    }
  }

  @Test
  void anInterruptedSolveSaysSo() {
    try (CsrMatrix matrix = sparse(SMALL);
        DirectSolver solver = DirectSolver.of(matrix)) {
      Thread.currentThread().interrupt();
      Outcome outcome = solver.solve(new double[] {5, 4}, new double[2]).outcome();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(outcome).isEqualTo(Outcome.INTERRUPTED);
    }
  }

  /** Eliminating a star's centre first fills the whole matrix. */
  @Test
  void refusesFactorsThatWouldNotFitWithTheirSize() {
    int n = 1_000_000;
    CsrMatrix.Builder star = CsrMatrix.builder(n, n);
    IntStream.range(1, n).forEach(i -> link(star, 0, i, 1));
    try (CsrMatrix matrix = star.build()) {
      int[] centreFirst = IntStream.range(0, n).toArray();
      assertThatThrownBy(DirectSolver.builder(matrix).ordering(centreFirst)::factorise)
          .isInstanceOf(OutOfMemoryError.class)
          .hasMessageContaining("the factors need 3,814,728 MiB for 500,004,000,000 entries");
    }
  }

  /** No leaf of this star has a pivot, so all of them are delayed into one front. */
  @Test
  void delayedPivotsThatOutgrowMemoryGetTheSameError() {
    int n = 1_000_000;
    CsrMatrix.Builder star = CsrMatrix.builder(n, n);
    IntStream.range(1, n).forEach(i -> star.add(0, i, 1).add(i, 0, 1));
    try (CsrMatrix matrix = star.build()) {
      long held = MemoryBudget.heldBytes();
      assertThatThrownBy(() -> DirectSolver.of(matrix))
          .isInstanceOf(OutOfMemoryError.class)
          .hasMessageContainingAll("the factors need", "delayed", "MiB more are needed");
      assertThat(MemoryBudget.heldBytes()).isLessThanOrEqualTo(held);
    }
  }

  /** Such a matrix gets factors without fronts, which know no inertia. */
  @Test
  void aLargeDiagonalMatrixStillKnowsItsInertiaAndInverse() {
    int n = 3000;
    CsrMatrix.Builder diagonal = CsrMatrix.builder(n, n);
    IntStream.range(0, n).forEach(i -> diagonal.add(i, i, i < 1000 ? -2 : 4));
    try (CsrMatrix matrix = diagonal.build();
        DirectSolver solver = DirectSolver.of(matrix)) {
      assertThat(solver.explanation().kind()).isEqualTo(Kind.REPLAYED_LU);
      assertThat(solver.inverseDiagonal()[999]).isCloseTo(-0.5, within(1e-15));
      assertThat(solver.inertia()).isEqualTo(new Inertia(2000, 1000, 0));
      assertThat(solver.update(filled(n, 0)).inertia()).isEqualTo(new Inertia(0, 0, n));
    }
  }

  @Test
  void namesWhatIsNotFiniteAndRecovers() {
    try (CsrMatrix matrix = sparse(SMALL);
        DirectSolver solver = DirectSolver.of(matrix)) {
      double[] x = {7, 7};
      SolveResult result = solver.solve(new double[] {1, Double.NaN}, x);
      assertThat(result.outcome()).isEqualTo(Outcome.NOT_FINITE);
      assertThat(result.note()).isEqualTo("b has NaN in row 1");
      assertThat(solver.solve(new double[2], x).outcome()).isEqualTo(Outcome.ZERO_RIGHT_HAND_SIDE);

      assertThatIllegalArgumentException()
          .isThrownBy(() -> solver.update(new double[] {4, 1, Double.NaN, 3}))
          .withMessage("the matrix has NaN in row 1, column 0");
      assertThatIllegalStateException().isThrownBy(() -> solver.solve(x, x));
      solver.update(new double[] {0, 2, 1, 0}).solve(new double[] {2, 3}, x).orThrow();
      assertThat(x).containsExactly(3, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-300, 1e-160, 1e160, 1e300})
  void solvesAtTheEndsOfTheRange(double size) {
    double[] x = new double[2];
    double[][] a = DenseReference.scaled(filled(2, size), SMALL, filled(2, 1));
    solve(sparse(a), new double[] {5 * size, 4 * size}, x).orThrow();
    assertThat(x).containsExactly(filled(2, 1), within(1e-14));
    solve(sparse(SMALL), new double[] {5 * size, 4 * size}, x).orThrow();
    assertThat(error(x, filled(2, size))).isLessThan(1e-14);
  }

  @Test
  void takesAnEmptyMatrixAndOneOfZeros() {
    solve(sparse(), new double[0], new double[0]).orThrow();
    try (CsrMatrix zeros = sparse(new double[3][3]);
        DirectSolver solver = DirectSolver.of(zeros)) {
      assertThat(solver.freeUnknowns()).containsExactly(0, 1, 2);
      assertThat(solver.solve(filled(3, 1), new double[3]).outcome()).isEqualTo(Outcome.SINGULAR);
    }
  }

  @Test
  void refusesBadArgumentsByName() {
    try (CsrMatrix wide = CsrMatrix.builder(2, 3).build();
        CsrMatrix diagonal = sparse(new double[][] {{1, 0}, {0, 0}});
        CsrMatrix matrix = sparse(new double[][] {{4, 1}, {2, 3}})) {
      assertThatThrownBy(() -> DirectSolver.of(wide)).hasMessageContaining("2 x 3");
      DirectSolver.Builder builder = DirectSolver.builder(matrix);
      assertThatThrownBy(() -> builder.ordering(new int[] {1, 1})).hasMessageContaining("twice");
      assertThatThrownBy(() -> builder.schurComplement(2)).hasMessageContaining("outside 0..1");
      assertThatThrownBy(() -> DirectSolver.builder(diagonal).schurComplement(0))
          .hasMessageContaining("singular: unknown 1");
      DirectSolver solver = builder.factorise();
      double[] x = new double[2];
      assertThatThrownBy(() -> solver.solve(new double[3], x)).hasMessageContaining("b has 3");
      assertThatThrownBy(() -> solver.solve(new double[2][2], new double[][] {x, x}))
          .hasMessageContaining("needs its own");
      assertThatThrownBy(() -> solver.update(diagonal)).hasMessageContaining("old one's pattern");
      assertThatThrownBy(() -> solver.update(x)).hasMessageContaining("values has 2");
      assertThatThrownBy(solver::inertia).hasMessageContaining("symmetric");
      solver.update(new double[] {1, 2, 2, 1});
      assertThatThrownBy(() -> solver.sample(x, x)).hasMessageContaining("1 negative");
      solver.close();
      assertThatIllegalStateException().isThrownBy(solver::explain).withMessageContaining("closed");
    }
  }

  @Test
  void closingFreesEveryByte() {
    try (CsrMatrix matrix = cube(Kind.LU)) {
      DirectSolver.of(matrix).close();
      long held = MemoryBudget.heldBytes();
      try (DirectSolver solver = DirectSolver.of(matrix)) {
        assertThat(solver.update(matrix).explanation().bytes()).isGreaterThan(1 << 20);
      }
      assertThat(MemoryBudget.heldBytes()).isLessThanOrEqualTo(held);
    }
  }

  /**
   * If scaling made the tiny entry a pivot of size 1, the first variance would be a small
   * difference.
   */
  @Test
  void aTinyDiagonalEntryCostsTheInverseNoDigits() {
    for (double[][] a :
        List.of(
            new double[][] {{-4.1e-7, 2.3, 1.6}, {2.3, 0, 0.8}, {1.6, 0.8, 0}},
            new double[][] {{-5.6e-11, 1.9}, {1.9, 0}},
            new double[][] {{8.7e-10, 1.7}, {0.9, 0}})) {
      double[][] inverse = DenseReference.inverse(a);
      double[] expected = new double[a.length];
      Arrays.setAll(expected, i -> inverse[i][i]);
      try (CsrMatrix matrix = sparse(a);
          DirectSolver solver = DirectSolver.of(matrix)) {
        assertThat(solver.inverseDiagonal()).containsExactly(expected, within(1e-13));
      }
    }
  }
}
