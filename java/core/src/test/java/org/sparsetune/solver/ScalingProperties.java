package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.Example;
import org.sparsetune.Plan;
import org.sparsetune.solver.Systems.Kind;
import org.sparsetune.solver.Systems.With;

/** Well-conditioned systems in bad units. A solve finds the right x, or claims nothing. */
@PropertyDefaults(tries = 400)
class ScalingProperties {
  private static final double LARGEST_ERROR = 1e-4;

  private static double[][] wellConditioned(int order, long seed, boolean symmetric) {
    return seed % 2 == 0
        ? Systems.dominant(order, seed, symmetric)
        : Systems.grid(Math.ceilDiv(order, 6), 6, 0.1);
  }

  /** Returns powers of ten up to 1e±decades, for all entries or for only a few. */
  private static double[] scales(int count, int decades, long seed) {
    SplittableRandom random = new SplittableRandom(seed).split();
    double share = random.nextBoolean() ? 1 : 0.1;
    return Systems.map(
        Systems.random(count, random.nextLong()),
        exponent -> random.nextDouble() < share ? Math.pow(10, decades * exponent) : 1);
  }

  private static void check(
      Kind kind, With with, double[][] a, double[] expected, boolean solvable) {
    Example example = Example.of(a);
    double[] x = new double[expected.length];
    try (Plan plan = Plan.tune(example.matrix());
        Solver solver = kind.on(plan, with)) {
      SolveResult result = solver.solve(example.times(expected), x);
      assertThat(Arrays.stream(x)).allMatch(Double::isFinite);
      if (solvable) {
        result.orThrow();
      }
      if (result.converged()) {
        assertThat(x).as("%s", result).containsExactly(expected, within(LARGEST_ERROR));
      }
    }
  }

  @Property(seed = "1")
  void scaledRows(
      @ForAll Kind kind,
      @ForAll With with,
      @ForAll @IntRange(min = 1, max = 90) int order,
      @ForAll @IntRange(max = 30) int decades,
      @ForAll long seed) {
    double[][] a = wellConditioned(order, seed, kind.needsSymmetry());
    double[] scales = scales(a.length, decades, seed);
    Arrays.setAll(a, i -> Systems.map(a[i], entry -> entry * scales[i]));
    boolean solvable = (kind == Kind.GMRES || kind == Kind.BICGSTAB) && with != With.IC0;
    check(kind, with, a, Systems.random(a.length, seed), solvable);
  }

  @Property(seed = "2")
  void penaltyRows(
      @ForAll Kind kind,
      @ForAll With with,
      @ForAll @IntRange(min = 1, max = 90) int order,
      @ForAll @IntRange(min = 4, max = 30) int decades,
      @ForAll long seed) {
    double[][] a = wellConditioned(order, seed, true);
    double[] expected = Systems.random(a.length, seed);
    SplittableRandom random = new SplittableRandom(seed).split();
    for (int k = 0; k <= a.length / 8; k++) {
      int row = random.nextInt(a.length);
      a[row][row] += Math.pow(10, decades);
      expected[row] = random.nextInt(3) == 0 ? 0 : expected[row];
    }
    check(kind, with, a, expected, kind != Kind.LSQR);
  }

  @Property(seed = "3")
  void scaledColumnsOfALeastSquaresFit(
      @ForAll @IntRange(min = 1, max = 60) int order,
      @ForAll @IntRange(max = 30) int decades,
      @ForAll @IntRange(max = 12) int smallnessOfMisfit,
      @ForAll boolean oneOutlier,
      @ForAll boolean fromAGuess,
      @ForAll long seed) {
    double[][] square = wellConditioned(order, seed, false);
    double[] expected = Systems.random(square.length, seed);
    double[] misfit = Systems.random(square.length, seed + 1);
    Arrays.setAll(
        misfit, i -> oneOutlier && i > 0 ? 0 : misfit[i] / Math.pow(10, smallnessOfMisfit));
    double[] b = twice(Example.of(square).times(expected), misfit);
    checkInOtherUnits(twice(square), b, expected, decades, fromAGuess, seed);
  }

  @Property(seed = "4")
  void scaledColumnsOfASquareSystem(
      @ForAll @IntRange(min = 1, max = 60) int order,
      @ForAll @IntRange(max = 30) int decades,
      @ForAll boolean fromAGuess,
      @ForAll long seed) {
    double[][] a = wellConditioned(order, seed, false);
    double[] expected = Systems.random(a.length, seed);
    checkInOtherUnits(a, Example.of(a).times(expected), expected, decades, fromAGuess, seed);
  }

  @Property(seed = "5", tries = 2000)
  void scaledRowsOfATallSystem(
      @ForAll @IntRange(min = 1, max = 30) int order,
      @ForAll @IntRange(max = 30) int decades,
      @ForAll long seed) {
    double[][] a = wellConditioned(order, seed, false);
    double[] scales = scales(a.length, decades, seed);
    Arrays.setAll(a, i -> Systems.map(a[i], entry -> entry * scales[i]));
    check(Kind.LSQR, With.NONE, twice(a), Systems.random(a.length, seed), false);
  }

  /** Returns [B; B]. With b = [B x + e; B x - e], the best fit is x, whatever e. */
  private static double[][] twice(double[][] a) {
    double[][] stacked = new double[2 * a.length][];
    Arrays.setAll(stacked, i -> a[i % a.length].clone());
    return stacked;
  }

  private static double[] twice(double[] b, double[] e) {
    int n = b.length;
    return IntStream.range(0, 2 * n)
        .mapToDouble(i -> i < n ? b[i] + e[i] : b[i - n] - e[i - n])
        .toArray();
  }

  private static void checkInOtherUnits(
      double[][] a, double[] b, double[] expected, int decades, boolean fromAGuess, long seed) {
    double[] scales = scales(expected.length, decades, seed);
    for (double[] row : a) {
      Arrays.setAll(row, j -> row[j] * scales[j]);
    }
    double[] x = new double[expected.length];
    Arrays.setAll(x, j -> fromAGuess ? 50 / scales[j] : 0);
    try (Plan plan = Systems.plan(a)) {
      Solver.lsqr(plan).solve(b, x).orThrow();
    }
    Arrays.setAll(x, j -> x[j] * scales[j]);
    assertThat(x).containsExactly(expected, within(LARGEST_ERROR));
  }
}
