package org.sparsetune.internal.direct.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.direct.factors.Determinant;
import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.SparseRows;

class ReplayLuProperties {
  private static SparseRows sparse(double[][] a) {
    int[] start = new int[a.length + 1];
    for (int i = 0; i < a.length; i++) {
      start[i + 1] = start[i] + (int) Arrays.stream(a[i]).filter(v -> v != 0).count();
    }
    return new SparseRows(
        start,
        Arrays.stream(a)
            .flatMapToInt(r -> IntStream.range(0, r.length).filter(j -> r[j] != 0))
            .toArray(),
        Arrays.stream(a).flatMapToDouble(Arrays::stream).filter(v -> v != 0).toArray());
  }

  private static ReplayLu analysed(double[][] dense) {
    SparseRows a = sparse(dense);
    Matching matching = Matching.of(a);
    return new ReplayLu(a, matching, new BlockForm(a, matching));
  }

  /** A shuffled diagonal and a few other entries, so that there are blocks of all sizes. */
  private static double[][] randomMatrix(int n, Random random) {
    List<Integer> columns = IntStream.range(0, n).boxed().collect(Collectors.toList());
    Collections.shuffle(columns, random);
    double[][] a = new double[n][n];
    for (int k = 0, end = n + random.nextInt(3 * n); k < end; k++) {
      a[k % n][k < n ? columns.get(k) : random.nextInt(n)] = entry(random);
    }
    return a;
  }

  private static double entry(Random random) {
    return random.nextDouble(0.5, 2) * (random.nextBoolean() ? 1 : -1);
  }

  /** Gaussian elimination with partial pivoting. */
  private static Determinant determinant(double[][] matrix) {
    double[][] a = Arrays.stream(matrix).map(double[]::clone).toArray(double[][]::new);
    int sign = 1;
    double log = 0;
    for (int j = 0; j < a.length; j++) {
      for (int i = j + 1; i < a.length; i++) {
        if (Math.abs(a[i][j]) > Math.abs(a[j][j])) {
          Collections.swap(Arrays.asList(a), i, j);
          sign = -sign;
        }
      }
      for (int i = j + 1; i < a.length; i++) {
        for (int k = a.length - 1; k >= j; k--) {
          a[i][k] -= a[i][j] / a[j][j] * a[j][k];
        }
      }
      sign *= (int) Math.signum(a[j][j]);
      log += Math.log(Math.abs(a[j][j]));
    }
    return new Determinant(sign, log);
  }

  private static void check(ReplayLu lu, double[][] a, Random random) {
    int n = a.length;
    assertThat(lu.factorise(sparse(a).value())).isTrue();
    Determinant expected = determinant(a);
    assertThat(lu.determinant().sign()).isEqualTo(expected.sign());
    assertThat(lu.determinant().log()).isCloseTo(expected.log(), within(1e-7));
    double size = Arrays.stream(sparse(a).value()).map(Math::abs).max().orElseThrow();
    for (boolean transposed : new boolean[] {false, true}) {
      double[] residual = random.doubles(n).toArray();
      double[][] x = {residual.clone()};
      lu.solve(x, x, transposed);
      for (int k = 0; k < n * n; k++) {
        residual[k / n] -= (transposed ? a[k % n][k / n] : a[k / n][k % n]) * x[0][k % n];
      }
      double bound = 1e-10 * size * Arrays.stream(x[0]).map(Math::abs).max().orElseThrow();
      assertThat(residual).containsExactly(new double[n], within(bound));
    }
  }

  /** The new values are a little off, unrelated, and in other units in turn. */
  @Property(tries = 120, seed = "1")
  void factorsAndTheirReplaysSolveAndKnowTheDeterminant(
      @ForAll @IntRange(min = 1, max = 120) int n, @ForAll long seed) {
    Random random = new Random(seed);
    double[][] a = randomMatrix(n, random);
    try (ReplayLu lu = analysed(a)) {
      check(lu, a, random);
      for (double unit : new double[] {1, 1, 1e30, 1e-60}) {
        boolean isNear = random.nextBoolean();
        for (double[] row : a) {
          Arrays.setAll(
              row, j -> row[j] * unit * (isNear ? 1 + entry(random) / 99 : entry(random)));
        }
        check(lu, a, random);
      }
    }
  }

  @Example
  void aPivotThatHasBecomeSmallIsReplaced() {
    double[][] first = {{1, 0.5}, {0.5, 1}};
    ReplayLu lu = analysed(first);
    check(lu, first, new Random(1));
    check(lu, new double[][] {{1e-9, 0.7}, {0.3, 1e-9}}, new Random(1));
  }

  @Example
  void singularValuesAreRefusedInAnyUnitsAndLaterOnesTaken() {
    double[][] regular = {{1, 0.5}, {0.5, 1}};
    ReplayLu lu = analysed(regular);
    for (double unit : new double[] {1, 1e20, 1e-20}) {
      check(lu, regular, new Random(1));
      assertThat(lu.factorise(new double[] {0.1 * unit, 0.3 * unit, 0.7 * unit, 2.1 * unit}))
          .isFalse();
    }
  }

  /** The conductances span eight orders, so the last pivot's noise can be far above ε. */
  @Property(tries = 100, seed = "2")
  void aCircuitIsRefusedExactlyIfItFloats(@ForAll long seed) {
    Random random = new Random(seed);
    int n = 60;
    double[][] a = new double[n][n];
    for (int k = 0; k < n + 10; k++) {
      int i = 1 + k % (n - 1);
      int j = random.nextInt(i);
      double conductance = Math.pow(10, random.nextDouble(-8, 0));
      a[i][i] += conductance;
      a[j][j] += conductance;
      a[i][j] -= conductance;
      a[j][i] -= conductance;
    }
    ReplayLu lu = analysed(a);
    assertThat(lu.factorise(sparse(a).value())).isFalse();
    a[0][0] += 1e-9;
    assertThat(lu.factorise(sparse(a).value())).isTrue();
  }

  @Property(tries = 60, seed = "3")
  void aValueThatIsNotFiniteIsRefusedWhereverItStands(@ForAll long seed) {
    Random random = new Random(seed);
    double[][] a = randomMatrix(20, random);
    ReplayLu lu = analysed(a);
    double[] values = sparse(a).value();
    assertThat(lu.factorise(values)).isTrue();
    values[random.nextInt(values.length)] = random.nextBoolean() ? Double.NaN : 1 / 0.0;
    assertThat(lu.factorise(values)).isFalse();
  }

  @Example
  void aTriangleIsReplayedWithoutFillButADenseMatrixGoesToTheFronts() {
    double[][] a = new double[100][100];
    for (int i = 0; i < 100; i++) {
      a[i][i] = 2;
      a[i][i / 2] += 1;
      a[i][i / 3] += 1;
    }
    ReplayLu lu = ReplayLu.ifCheaper(sparse(a));
    check(lu, a, new Random(1));
    assertThat(lu.summary().entries()).isEqualTo(sparse(a).value().length);
    assertThat(lu.summary().flops()).isZero();
    for (int k = 0; k < 60 * 60; k++) {
      a[k / 60][k % 60] += 0.01;
    }
    assertThat(ReplayLu.ifCheaper(sparse(a))).isNull();
  }
}
