package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;

/** The structures and graphs that engineers and analysts bring, against theory or dense values. */
class EverydayEigenproblemsTest {
  private static final double[][] BENDING = {
    {12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}
  };
  private static final double[][] GEOMETRIC = {
    {36, 3, -36, 3}, {3, 4, -3, -1}, {-36, -3, 36, -3}, {3, -1, -3, 4}
  };

  /** Returns a matrix of a beam of length 1, whose first node is clamped. */
  private static CsrMatrix cantilever(int elements, double[][] element, double factor) {
    double[] units =
        IntStream.range(0, 2 * elements + 2)
            .mapToDouble(i -> i % 2 == 0 ? 1 : 1.0 / elements)
            .toArray();
    int[] free = IntStream.range(2, units.length).toArray();
    return Spectra.chain(elements, 2, element)
        .scaled(units, units)
        .scaled(factor)
        .submatrix(free, free);
  }

  private static CsrMatrix stiffness(int elements) {
    return cantilever(elements, BENDING, Math.pow(elements, 3));
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 1000, 2000})
  void aLumpedMassGivesEulersFrequencies(int elements) {
    double[] masses = new double[2 * elements];
    Arrays.setAll(masses, i -> i % 2 == 1 ? 0 : (i == masses.length - 2 ? 0.5 : 1) / elements);
    Eigenpairs modes =
        Eigensolver.of(stiffness(elements)).mass(Spectra.diagonal(masses)).smallest(3).orThrow();
    double[] roots = {1.875104068711961, 4.694091132974175, 7.854757438237613};
    for (int j = 0; j < roots.length; j++) {
      assertThat(modes.values()[j]).isCloseTo(Math.pow(roots[j], 4), withinPercentage(0.1));
    }
    assertThat(modes.provedComplete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 700})
  void aCantileverInSpaceHasPairsOfBendingModes(int elements) {
    CsrMatrix k = Frame.rod(elements, 1).clamp(1).matrix();
    Eigenpairs modes = Eigensolver.of(k).smallest(10).orThrow();
    for (int j = 0; j < 6; j += 2) {
      assertThat(modes.values()[j + 1]).isCloseTo(modes.values()[j], withinPercentage(0.1));
    }
    assertThat(modes.values()[2] / modes.values()[0]).isCloseTo(39.27, withinPercentage(1));
  }

  @Test
  void aColumnBucklesAtEulersLoads() {
    CsrMatrix g = cantilever(100, GEOMETRIC, 100 / 30.0);
    Eigensolver column = Eigensolver.buckling(stiffness(100), g);
    double first = Math.PI * Math.PI / 4;
    double[] loads = {first, 9 * first, 25 * first};
    assertThat(column.smallest(3).orThrow().values()).containsExactly(loads, within(1e-4));
    assertThat(Eigensolver.of(stiffness(100)).mass(g).smallest(3).orThrow().values())
        .containsExactly(loads, within(1e-4));

    Eigensolver pulled = Eigensolver.buckling(stiffness(100), g.scaled(-1));
    assertThat(pulled.between(-10, 1e6).orThrow().values())
        .containsExactly(new double[] {-first}, within(1e-4));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pulled.smallest(1))
        .withMessageContaining("gives only 0");
    assertThatIllegalStateException().isThrownBy(() -> column.largest(1));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Eigensolver.buckling(Spectra.grids(1, 5, 0), Spectra.identity(25)).smallest(1))
        .withMessageContaining("hold the structure");
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e3, 1e6})
  void tensionElsewhereDoesNotHideALoad(double tension) {
    CsrMatrix k = Spectra.chain(2, 200, Spectra.dense(stiffness(100)).getData());
    double[] signs = IntStream.range(0, 400).mapToDouble(i -> i < 200 ? -tension : 1).toArray();
    CsrMatrix g =
        Spectra.chain(2, 200, Spectra.dense(cantilever(100, GEOMETRIC, 100 / 30.0)).getData())
            .scaled(signs, null);
    assertThat(Eigensolver.buckling(k, g).smallest(2).orThrow().values())
        .containsExactly(
            new double[] {Math.PI * Math.PI / 4, 9 * Math.PI * Math.PI / 4}, within(1e-4));
  }

  @Test
  void manyModesOfAFrameAreSlicedAndCounted() {
    CsrMatrix k = Frame.building(6, 15, 3).matrix();
    Eigenpairs modes = Eigensolver.of(k).smallest(200).orThrow();
    assertThat(modes.provedComplete()).isTrue();
    assertThat(modes.iterations()).isLessThan(200);
    assertThat(Spectra.orthonormalityError(modes.vectors(), Spectra.identity(k.rows())))
        .isLessThan(1e-12);
    double[] values = modes.values();
    assertThat(Eigensolver.of(k).between(values[60], values[170]).orThrow().values())
        .contains(Arrays.copyOfRange(values, 60, 171), within(1e-12))
        .hasSizeLessThan(114);
  }

  @Test
  void aWideBandOfAGridHoldsEveryCopy() {
    double[] all = Spectra.gridValues(40);
    Eigenpairs band = Eigensolver.of(Spectra.grids(1, 40, 0)).between(3.5, 4).orThrow();
    assertThat(band.values())
        .containsExactly(
            Arrays.stream(all).filter(v -> v >= 3.5 && v <= 4 + 1e-12).toArray(), within(1e-11));
    assertThat(band.toString()).contains("proves that none is missing");
  }

  @Test
  void valuesDeepInTheSpectrumTakeAsFewStepsAsTheLowest() {
    CsrMatrix k = Frame.vault(20).matrix();
    assertThat(Eigensolver.of(k).nearest(0.5, 10).orThrow().iterations()).isLessThan(25);
  }

  @Test
  void oneHugeNegativeValueDoesNotHideAZero() {
    double[] spring = new double[60];
    spring[59] = -2.7e6;
    CsrMatrix a =
        Spectra.grids(1, 7, 11)
            .plus(1, Spectra.diagonal(spring))
            .plus(
                1,
                Spectra.diagonal(
                    IntStream.range(0, 60).mapToDouble(i -> i < 49 ? 0 : 1).toArray()));
    assertThat(Eigensolver.of(a).smallest(3).orThrow().values())
        .containsExactly(new double[] {1 - 2.7e6, 0, Spectra.pathValue(1, 7)}, within(1e-8));
  }

  /** Returns the Laplacian of normal points in the plane, each joined to its ten nearest. */
  private static CsrMatrix neighbours(int count, double width, boolean isMutual, long seed) {
    Random random = new Random(seed);
    double[][] points = new double[count][];
    Arrays.setAll(points, _ -> new double[] {random.nextGaussian(), random.nextGaussian()});
    double[][] squares = new double[count][count];
    double[] reach = new double[count];
    for (int i = 0; i < count; i++) {
      double[] own = points[i];
      Arrays.setAll(
          squares[i], j -> Math.pow(own[0] - points[j][0], 2) + Math.pow(own[1] - points[j][1], 2));
      reach[i] = Arrays.stream(squares[i]).sorted().toArray()[10];
    }
    CsrMatrix.Builder a = CsrMatrix.builder(count, count);
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < i; j++) {
        if (squares[i][j]
            <= (isMutual ? Math.min(reach[i], reach[j]) : Math.max(reach[i], reach[j]))) {
          double weight = Math.exp(-squares[i][j] / (2 * width * width));
          a.add(i, i, weight).add(j, j, weight).add(i, j, -weight).add(j, i, -weight);
        }
      }
    }
    return a.build();
  }

  @ParameterizedTest
  @CsvSource({"0.03, false", "0.05, false", "0.05, true", "0.1, false", "0.1, true", "0.15, false"})
  void weightsMaySpanManyOrders(double width, boolean isMutual) {
    for (int seed = 0; seed < Integer.getInteger("sparsetune.draws", 1); seed++) {
      CsrMatrix laplacian = neighbours(300, width, isMutual, seed);
      double[] roots =
          Systems.map(laplacian.diagonal(), degree -> degree > 0 ? 1 / Math.sqrt(degree) : 0);
      CsrMatrix normalised = laplacian.scaled(roots, roots);
      for (CsrMatrix a : List.of(laplacian, normalised)) {
        double[] dense = Arrays.copyOf(Spectra.eigenvalues(a, Spectra.identity(300)), 10);
        Eigenpairs pairs = Eigensolver.of(a).smallest(10);
        assertThat(pairs.converged()).as("seed %d: %s", seed, pairs).isTrue();
        assertThat(pairs.values()).containsExactly(dense, within(1e-12));
        assertThat(Spectra.orthonormalityError(pairs.vectors(), Spectra.identity(300)))
            .isLessThan(1e-12);
        if (a == normalised
            && Arrays.stream(laplacian.diagonal()).allMatch(degree -> degree > 1e-290)) {
          Eigenpairs walk =
              Eigensolver.of(laplacian).mass(Spectra.diagonal(laplacian.diagonal())).smallest(10);
          assertThat(walk.converged())
              .as("seed %d, with the degrees as a mass: %s", seed, walk)
              .isTrue();
          assertThat(walk.values()).containsExactly(dense, within(1e-12));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 307})
  void aGraphOfManyComponentsTakesFewSteps(int components) {
    int side = (int) Math.sqrt(20_000.0 / components);
    CsrMatrix laplacian = Spectra.grids(components, side, 0);
    double[] roots = Systems.map(laplacian.diagonal(), degree -> 1 / Math.sqrt(degree));
    Eigenpairs pairs =
        Eigensolver.of(laplacian.scaled(roots, roots)).maxIterations(80).smallest(20).orThrow();
    assertThat(Arrays.stream(pairs.values()).filter(value -> value < 1e-12))
        .hasSize(Math.min(20, components));
  }

  /** A network of random links has no small separators, and some small parts lie beside it. */
  @ParameterizedTest
  @CsvSource({"6, 0", "30, 0", "30, 0.7"})
  void theGiantPartOfANetworkNeedsNoFactors(int parts, double lowered) {
    CsrMatrix links = Spectra.symmetric(1500, 8, 1);
    double[] ones = IntStream.range(0, (int) links.nonzeros()).mapToDouble(_ -> 1).toArray();
    links = links.inRowOrder().withValues(ones);
    double[] roots = Systems.map(links.rowSums(), degree -> 1 / Math.sqrt(degree));
    CsrMatrix giant =
        Spectra.identity(1500).scaled(1 - lowered).plus(-1, links.scaled(roots, roots));
    CsrMatrix.Builder whole = CsrMatrix.builder(1500 + 2 * parts, 1500 + 2 * parts);
    int[] columns = new int[1500];
    double[] values = new double[1500];
    for (int row = 0; row < 1500; row++) {
      for (int k = giant.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
        whole.add(row, columns[k], values[k]);
      }
    }
    for (int first = 1500; first < 1500 + 2 * parts; first += 2) {
      whole.addElement(new int[] {first, first + 1}, new double[] {0.5, -0.5, -0.5, 0.5});
    }
    CsrMatrix a = whole.build();
    Eigenpairs pairs = Eigensolver.of(a).smallest(10).orThrow();
    assertThat(pairs.method()).contains("Lanczos");
    assertThat(pairs.values())
        .containsExactly(Eigensolver.of(a).nearest(-1, 10).orThrow().values(), within(1e-10));
  }

  @Test
  void aHiddenLumpedMassIsSolvedByIteration() {
    CsrMatrix k = Spectra.grids(1, 30, 0).plus(0.01, Spectra.identity(900));
    CsrMatrix m = Spectra.diagonal(IntStream.range(0, 900).mapToDouble(i -> i % 3).toArray());
    Eigensolver hidden = Eigensolver.of(k).mass(new Spectra.Hidden(m));
    assertThat(hidden.smallest(4).orThrow().values())
        .containsExactly(Eigensolver.of(k).mass(m).smallest(4).orThrow().values(), within(1e-10));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> hidden.nearest(1, 1))
        .withMessageContaining("CsrMatrix");
  }

  @Test
  void badRequestsAreRefusedInTheCallersTerms() {
    Eigensolver solver = Eigensolver.of(Spectra.diagonal(1, 0, 2)).mass(Spectra.diagonal(1, 0, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.smallest(1))
        .withMessageContainingAll("unknown 1", "neither stiffness nor mass");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.smallest(3))
        .withMessageContaining("at most 2 are finite");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.between(2, 1))
        .withMessageContaining("2.0 and 1.0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.nearest(Double.NaN, 1))
        .withMessageContaining("shift");
  }

  @Test
  void whatCannotFitIsRefusedWithItsSize() {
    Eigensolver solver = Eigensolver.of(Spectra.identity(200_000)).maxIterations(0);
    assertThatThrownBy(() -> solver.smallest(199_000))
        .isInstanceOf(OutOfMemoryError.class)
        .hasMessageContainingAll("199,000 eigenpairs", "303,650 MiB");
    assertThatThrownBy(() -> solver.between(0, 2))
        .isInstanceOf(OutOfMemoryError.class)
        .hasMessageContainingAll("200,000 eigenvalues", "305,176 MiB");
  }
}
