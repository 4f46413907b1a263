package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;

/** Repeated, zero, negative, clustered and badly scaled eigenvalues that are known exactly. */
class HardSpectraTest {
  private static CsrMatrix path(int length) {
    return Spectra.chain(length - 1, 1, new double[] {1, -1}, new double[] {-1, 1});
  }

  private static void assertValues(Eigenpairs pairs, double error, double... expected) {
    assertThat(pairs.orThrow().values()).containsExactly(expected, within(error));
  }

  @Test
  void findsEveryCopyFromAnySeedAndFromTheExactVectors() {
    CsrMatrix a = Spectra.diagonal(0, 1, 1, 1, 2, 2, 2);
    double[][] units = Spectra.dense(Spectra.identity(7)).getData();
    for (int seed = 0; seed <= 100; seed++) {
      Eigensolver solver = Eigensolver.of(a).seed(seed);
      Eigenpairs pairs = (seed < 100 ? solver : solver.start(Arrays.copyOf(units, 4))).smallest(4);
      assertValues(pairs, 1e-14, 0, 1, 1, 1);
      assertThat(Spectra.orthonormalityError(pairs.vectors(), Spectra.identity(7)))
          .isLessThan(1e-14);
    }
  }

  @Test
  void exactVectorsOfOtherValuesHideNothing() {
    CsrMatrix a = Spectra.diagonal(IntStream.range(0, 400).mapToDouble(i -> 1 + i / 3).toArray());
    double[][] wrong = Arrays.copyOfRange(Spectra.dense(Spectra.identity(400)).getData(), 3, 12);
    assertValues(Eigensolver.of(new Spectra.Hidden(a)).start(wrong).smallest(4), 1e-9, 1, 1, 1, 2);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 6})
  void findsEachComponentOfAGraph(int copies) {
    CsrMatrix a = Spectra.grids(copies, 20, 2);
    double[] grid = Spectra.gridValues(20);
    double[] low = new double[copies + 5];
    Arrays.fill(low, copies + 2, low.length, grid[1]);
    double[] high = new double[copies + 1];
    Arrays.setAll(high, j -> grid[j == 0 ? 398 : 399]);
    for (Eigensolver solver :
        new Eigensolver[] {Eigensolver.of(a), Eigensolver.of(new Spectra.Hidden(a))}) {
      assertValues(solver.smallest(low.length), 1e-10, low);
      assertValues(solver.largest(high.length), 1e-9, high);
    }
    assertThat(TruncatedSvd.of(a).largest(copies + 1).orThrow().values())
        .startsWith(new double[] {grid[399]}, within(1e-9))
        .endsWith(new double[] {grid[399], grid[398]}, within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.01, 1.5, -100})
  void aShiftMovesTheValuesOfAGrid(double shift) {
    CsrMatrix a = Spectra.grids(1, 50, 0).plus(-shift, Spectra.identity(2500));
    Eigenpairs pairs = Eigensolver.of(a).smallest(6);
    assertValues(
        pairs, 1e-8, Arrays.stream(Spectra.gridValues(50), 0, 6).map(v -> v - shift).toArray());
    assertThat(pairs.iterations()).isLessThan(300);
  }

  @Test
  void bothEndsOfALongPathTakeFewIterations() {
    int length = 8000;
    Eigensolver solver = Eigensolver.of(path(length)).maxIterations(400);
    assertValues(
        solver.smallest(3), 1e-14, 0, Spectra.pathValue(1, length), Spectra.pathValue(2, length));
    assertValues(
        solver.largest(2),
        1e-8,
        Spectra.pathValue(length - 2, length),
        Spectra.pathValue(length - 1, length));
  }

  @Test
  void aFreeBeamHasTwoRigidModesAndThenEulersFrequencies() {
    int elements = 200;
    double h = 1.0 / elements;
    double[] units =
        IntStream.range(0, 2 * elements + 2).mapToDouble(i -> i % 2 == 0 ? 1 : h).toArray();
    double[][] stiffness = {{12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}};
    double[][] inertia = {
      {156, 22, 54, -13}, {22, 4, 13, -3}, {54, 13, 156, -22}, {-13, -3, -22, 4}
    };
    CsrMatrix k =
        Spectra.chain(elements, 2, stiffness).scaled(units, units).scaled(1 / (h * h * h));
    CsrMatrix m = Spectra.chain(elements, 2, inertia).scaled(units, units).scaled(h / 420);

    Eigenpairs modes = Eigensolver.of(k).mass(m).smallest(4);

    assertValues(modes, 1e-3, 0, 0, Math.pow(4.730040744862704, 4), Math.pow(7.853204624095838, 4));
    assertThat(Spectra.orthonormalityError(modes.vectors(), m)).isLessThan(1e-12);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 30, 3000})
  void penaltyRowsDoNotSwampTheSmallValues(int length) {
    double[] penalty = new double[length];
    penalty[0] = 1e30;
    penalty[length - 1] = 1e30;
    double[] values =
        Eigensolver.of(path(length).plus(1, Spectra.diagonal(penalty)))
            .smallest(3)
            .orThrow()
            .values();
    for (int j = 0; j < values.length; j++) {
      assertThat(values[j]).isCloseTo(Spectra.pathValue(j + 1, length - 1), withinPercentage(1e-6));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-290, 1e-160, 1e160, 1e290})
  void entriesMayHaveAnySize(double size) {
    CsrMatrix a = Spectra.grids(1, 20, 0).scaled(size);
    double[] exact = Spectra.gridValues(20);
    assertValues(Eigensolver.of(a).smallest(2), 1e-10 * size, 0, exact[1] * size);
    assertValues(Eigensolver.of(a).largest(1), 1e-9 * size, exact[399] * size);
    assertValues(
        Eigensolver.of(a).mass(Spectra.identity(400).scaled(size)).smallest(2), 1e-10, 0, exact[1]);
    assertThat(TruncatedSvd.of(a).largest(1).orThrow().values()[0] / size)
        .isCloseTo(exact[399], within(1e-9));
  }

  /** Returns scattered stars among isolated vertices. A star's values are ±√leaves, and zeros. */
  private static CsrMatrix.Builder stars(int... leaves) {
    int rows = 60_001;
    CsrMatrix.Builder graph = CsrMatrix.builder(rows, rows);
    for (int star = 0, next = 0; star < leaves.length; star++) {
      int hub = next++ * 7919 % rows;
      for (int k = 0; k < leaves[star]; k++) {
        int leaf = next++ * 7919 % rows;
        graph.add(hub, leaf, 1).add(leaf, hub, 1);
      }
    }
    return graph;
  }

  @Test
  void aGraphWithHubsKeepsTheCallersNumbering() {
    CsrMatrix a = stars(900, 2500, 900, 900, 900, 900, 100).build();
    Eigenpairs pairs = Eigensolver.of(a).largest(9);
    assertValues(pairs, 1e-9, 0, 0, 10, 30, 30, 30, 30, 30, 50);
    assertThat(Spectra.distance(Spectra.times(a, pairs.vectors()[8]), 50, pairs.vectors()[8]))
        .isLessThan(1e-6);
    assertThat(Spectra.orthonormalityError(pairs.vectors(), Spectra.identity(a.rows())))
        .isLessThan(1e-12);

    CsrMatrix directed = stars(900, 400).add(7, 11, 40).build();
    SingularTriplets first = TruncatedSvd.of(directed).largest(3).orThrow();
    assertThat(first.values()).containsExactly(new double[] {40, 30, 30}, within(1e-9));
    assertThat(first.left()[0][7] * first.right()[0][11]).isCloseTo(1, within(1e-9));
    assertThatThrownBy(() -> Eigensolver.of(directed).largest(1))
        .hasMessageContaining("row 7 and column 11");
    CsrMatrix broken = stars(900, 400).add(7, 7, Double.NaN).build();
    assertThatThrownBy(() -> Eigensolver.of(broken).largest(1)).hasMessageContaining("row 7 ");
    assertThatThrownBy(() -> TruncatedSvd.of(broken).largest(1)).hasMessageContaining("row 7 ");
  }

  @Test
  void aScatteredMeshKeepsTheCallersNumbering() {
    CsrMatrix a =
        Spectra.grids(1, 101, 0)
            .permuted(IntStream.range(0, 10201).map(i -> i * 7919 % 10201).toArray());
    Eigenpairs pairs = Eigensolver.of(a).largest(3);
    assertValues(pairs, 1e-9, Arrays.copyOfRange(Spectra.gridValues(101), 10198, 10201));
    assertThat(pairs.method()).contains("polynomial");
    double[] x = pairs.vectors()[0];
    assertThat(Spectra.distance(Spectra.times(a, x), pairs.values()[0], x)).isLessThan(1e-7);
  }

  @Test
  void allThatComesWithAScatteredMeshFollowsItsNewOrder() {
    int[] scattered = IntStream.range(0, 10201).map(i -> i * 7919 % 10201).toArray();
    CsrMatrix a = Spectra.grids(1, 101, 0).plus(1e-3, Spectra.identity(10201)).permuted(scattered);
    CsrMatrix m =
        Spectra.diagonal(Arrays.stream(scattered).mapToDouble(i -> 1 + i / 5e3).toArray());
    Eigenpairs own = Eigensolver.of(a).mass(m).smallest(2).orThrow();
    Eigenpairs helped =
        Eigensolver.of(a)
            .mass(new Spectra.Hidden(m))
            .preconditioner(Preconditioner.amg(a))
            .start(own.vectors())
            .smallest(2);
    assertValues(helped, 1e-12, own.values());
    assertThat(helped.iterations()).isLessThan(own.iterations());
    double[] x = helped.vectors()[1];
    assertThat(Spectra.distance(Spectra.times(a, x), helped.values()[1], Spectra.times(m, x)))
        .isLessThan(1e-10);
  }

  @Test
  void allValuesMayBeAskedFor() {
    assertValues(
        Eigensolver.of(Spectra.grids(1, 12, 0)).largest(144), 1e-12, Spectra.gridValues(12));
    assertValues(Eigensolver.of(Spectra.diagonal(-3)).smallest(1), 1e-15, -3);
    assertThat(Eigensolver.of(CsrMatrix.builder(0, 0).build()).smallest(0).orThrow().vectors())
        .isEmpty();
  }

  @Test
  void aToleranceOfZeroReachesRounding() {
    Eigensolver solver = Eigensolver.of(Spectra.grids(1, 30, 0)).tolerance(0);
    for (Eigenpairs pairs : new Eigenpairs[] {solver.smallest(5), solver.largest(5)}) {
      assertThat(Arrays.stream(pairs.orThrow().residuals()).max().orElseThrow()).isLessThan(1e-12);
    }
  }
}
