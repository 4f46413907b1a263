package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.spark.internal.local.SparseRow;
import org.sparsetune.spark.internal.local.Vectors;

/** Fits that a test of the residual alone gets wrong. Each runs with and without the formed AᵀA. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
record TallFitTest(boolean formsGram) {
  private double[] fit(double[][] a, double... b) {
    try (LocalRows rows = new LocalRows(a, b, formsGram)) {
      double[] x = new double[a[0].length];
      rows.leastSquares().solve(x).orThrow();
      return x;
    }
  }

  @Test
  void aLineThroughTimeStampsHasItsSlope() {
    double[][] a = new double[10][];
    Arrays.setAll(a, i -> new double[] {1, 1.8e9 + i});
    assertThat(fit(a, IntStream.range(20, 30).asDoubleStream().toArray())[1])
        .isCloseTo(1, within(1e-5));
  }

  @Test
  void lightRowsDecideWhatHeavyOnesLeaveOpen() {
    assertThat(fit(new double[][] {{1e4, 1e4}, {1e4, 1e4}, {1, 0}, {0, 1}}, 1e4, 3e4, 3, 1))
        .containsExactly(new double[] {2, 0}, within(1e-6));
    assertThat(fit(new double[][] {{1e8, 1e8}, {1, 0}, {0, 1}}, 2e8, 3, 1))
        .containsExactly(new double[] {2, 0}, within(1e-6));
  }

  @Test
  void xIsTheShortestInTheCallersUnitsUnlessScalingIsAskedFor() {
    double[][] a = {{1, 1e4}, {1, 1e4}, {1, 1e4}};
    assertThat(fit(a, 1, 1, 1)).containsExactly(new double[] {1e-8, 1e-4}, within(1e-11));
    try (LocalRows rows = new LocalRows(a, new double[] {1, 1, 1}, formsGram)) {
      double[] x = new double[2];
      rows.leastSquares().columnScaling(true).solve(x).orThrow();
      assertThat(x).containsExactly(new double[] {0.5, 5e-5}, within(1e-11));
    }
  }

  @Test
  void labelsThatNoColumnExplainsGiveZero() {
    assertThat(fit(new double[][] {{1, 1e6}, {1, -1e6}, {1, 1e6}, {1, -1e6}}, 1, 1, -1, -1))
        .containsOnly(0);
    assertThat(fit(new double[][] {{0, 0}, {0, 0}}, 1, 2)).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-200, 1e200})
  void squaresBeyondTheDoublesDoNoHarm(double unit) {
    assertThat(fit(new double[][] {{unit, 0}, {unit, unit}, {0, unit}}, unit, 3 * unit, 2 * unit))
        .containsExactly(new double[] {1, 2}, within(1e-9));
  }

  @Test
  void whatRoundingHidesIsNotClaimed() {
    try (LocalRows rows =
        new LocalRows(
            new double[][] {{1e8, 1e8}, {1e8, 1e8}, {1, 0}, {0, 1}},
            new double[] {1e8, 3e8, 3, 1},
            formsGram)) {
      SolveResult result = rows.leastSquares().solve(new double[2]);
      assertThat(result.outcome()).isEqualTo(Outcome.ILL_CONDITIONED);
      assertThat(result.errorEstimate()).isGreaterThan(1e-3);
      assertThat(result.residual()).isCloseTo(Math.sqrt(0.2), within(1e-9));
    }
  }

  /** In each market, a number can move from all its workers to all its firms. */
  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void dummiesOfWorkersAndFirmsGetTheShortestEffects(int markets) {
    int firms = 200;
    int workers = formsGram ? 400 : 3000;
    int cols = workers + firms + 1;
    RandomGenerator random = new SplittableRandom(1);
    double[] effects = Vectors.gaussian(random, cols);
    Stream<SparseRow> spells =
        IntStream.range(0, 10 * workers)
            .mapToObj(
                spell -> {
                  int worker = spell % workers;
                  int firm = workers + worker % markets + markets * random.nextInt(firms / markets);
                  var row =
                      new SparseRow(
                          null,
                          null,
                          cols,
                          new int[] {worker, firm, cols - 1},
                          new double[] {1, 1, random.nextGaussian()});
                  return row.named(spell, row.dot(effects));
                });
    try (LocalRows rows = new LocalRows(spells, formsGram)) {
      double[] x = new double[cols];
      rows.leastSquares().solve(x).orThrow();
      List<double[]> moves = new ArrayList<>();
      for (int market : IntStream.range(0, markets).toArray()) {
        Vectors.extend(
            moves,
            IntStream.range(0, cols)
                .mapToDouble(j -> j % markets != market || j == cols - 1 ? 0 : j < workers ? 1 : -1)
                .toArray());
      }
      Vectors.orthogonalise(effects, moves);
      assertThat(x).containsExactly(effects, within(1e-5));
    }
  }
}
