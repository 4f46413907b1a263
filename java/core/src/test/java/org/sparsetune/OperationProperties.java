package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** What a plan does beyond y = A x. */
class OperationProperties {
  @Provide
  Arbitrary<Example> exact() {
    return Examples.exact();
  }

  @Provide
  Arbitrary<Options> options() {
    return Combinators.combine(
            Arbitraries.of(Backend.class),
            Arbitraries.integers().between(1, 4),
            Arbitraries.of(1L, 500L, 500L, 1_000_000L),
            Arbitraries.of(true, false, false))
        .as(
            (backend, threads, calls, same) ->
                Options.defaults()
                    .backend(backend)
                    .threads(threads)
                    .expectedCalls(calls)
                    .reproducible(same));
  }

  @Property(tries = 100, seed = "1")
  void transposedMultiply(@ForAll("exact") Example example, @ForAll("options") Options options) {
    double[] x = Examples.wholeVector(example.rows(), 1);
    double[] expected = new double[example.cols()];
    for (int i = 0; i < x.length; i++) {
      double factor = x[i];
      example.entries().get(i).forEach((j, value) -> expected[j] += value * factor);
    }
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      double[] y = new double[example.cols()];
      plan.multiplyTransposed(x, y);
      plan.multiplyTransposed(3, x, -2, y);
      assertThat(y).containsExactly(expected, within(0.0));
    }
  }

  @Property(tries = 100, seed = "2")
  void severalVectors(
      @ForAll("exact") Example example,
      @ForAll("options") Options options,
      @ForAll @IntRange(min = 1, max = 19) int count) {
    double[] x = Examples.wholeVector(count * example.cols(), 1);
    double[] y = new double[count * example.rows()];
    Arrays.fill(y, Double.NaN);
    BiFunction<double[], Integer, double[]> part =
        (all, v) ->
            IntStream.range(0, all.length / count).mapToDouble(j -> all[j * count + v]).toArray();
    double[][] apart =
        IntStream.range(0, count).mapToObj(v -> part.apply(x, v)).toArray(double[][]::new);
    double[][] products = new double[count][example.rows()];
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      plan.multiplyInterleaved(count, x, y);
      plan.multiply(apart, products);
    }
    for (int v = 0; v < count; v++) {
      assertThat(part.apply(y, v))
          .containsExactly(example.times(apart[v]), within(0.0))
          .containsExactly(products[v], within(0.0));
    }
  }

  @Property(tries = 100, seed = "3")
  void fusedDot(@ForAll("exact") Example any, @ForAll("options") Options options) {
    int side = Math.max(any.rows(), Math.min(any.cols(), 9000));
    Example example = Example.empty(any.name(), side, side);
    IntStream.range(0, any.rows())
        .forEach(i -> any.entries().get(i).forEach((j, v) -> example.put(i, j, v)));
    double[] x = Examples.wholeVector(side, 1);
    double[] expected = example.times(x);
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      double[] y = new double[side];
      assertThat(plan.multiplyDot(x, y))
          .isEqualTo(IntStream.range(0, side).mapToDouble(i -> x[i] * expected[i]).sum());
      assertThat(y).containsExactly(expected, within(0.0));
    }
  }

  @Property(tries = 100, seed = "4")
  void floats(
      @ForAll Examples.Shape shape,
      @ForAll long seed,
      @ForAll("options") Options any,
      @ForAll Selector selector) {
    Options options =
        any.selector(selector)
            .backend(selector == Selector.PROFILER ? Backend.NATIVE : any.backend());
    Example example = Examples.make(shape, Examples.Values.values()[Math.floorMod(seed, 3)], seed);
    double[] wide = Examples.wholeVector(example.cols(), 1);
    float[] x = new float[wide.length];
    IntStream.range(0, x.length).forEach(j -> x[j] = (float) wide[j]);
    float[] y = new float[example.rows()];
    Arrays.fill(y, Float.NaN);
    try (FloatPlan plan = FloatPlan.tune(example.matrix(), options)) {
      plan.multiply(x, y);
      plan.multiply(1, x, 1, y);
    }
    assertThat(IntStream.range(0, y.length).mapToDouble(i -> y[i] / 2).toArray())
        .containsExactly(example.times(wide), within(0.0));
  }

  @Property(tries = 150, seed = "5")
  void newValuesLeaveOtherPlansAlone(
      @ForAll("exact") Example example, @ForAll("options") Options options) {
    double[] x = Examples.wholeVector(example.cols(), 1);
    double[] y = new double[example.rows()];
    Example doubled = example.map(value -> 2 * value);
    SplittableRandom random = new SplittableRandom(1);
    Example scrambled = example.map(_ -> random.nextInt(-3, 4));
    try (Plan first = Plan.tune(example.matrix(), options)) {
      Plan second = first.withValues(doubled.values());
      second.multiply(x, y);
      assertThat(y).containsExactly(doubled.times(x), within(0.0));
      first.withValues(example.values()).close();
      try (Plan reusing = first.withValues(doubled.values());
          Plan drained = Plan.tune(reusing.matrix())) {
        drained.multiply(x, y);
        assertThat(y).containsExactly(doubled.times(x), within(0.0));
      }
      try (Plan third = second.withValues(scrambled.values())) {
        second.close();
        third.multiply(x, y);
        assertThat(y).containsExactly(scrambled.times(x), within(0.0));
        assertThat(third.matrix().diagonal())
            .containsExactly(scrambled.matrix().diagonal(), within(0.0));
      }
      first.multiply(x, y);
      assertThat(y).containsExactly(example.times(x), within(0.0));
    }
  }

  /** Rows run over the ends of pages, and some pages hold only ones. */
  @Test
  void kernelsOnTheMatrixsOwnArraysCrossPages() {
    int length = 1000;
    int rows = 3300;
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(rows, length);
    double[] expected = new double[rows];
    double[] values = new double[length];
    for (int row = 0; row < rows; row++) {
      Arrays.fill(values, row < 2200 ? 1 : row);
      builder.addRow(IntStream.range(0, length).toArray(), values, length);
      expected[row] = values[0] * length;
    }
    double[] x = new double[8 * length];
    Arrays.fill(x, 1);
    try (Plan plan = Plan.tune(builder.build(), Options.defaults().expectedCalls(1))) {
      double[] y = new double[8 * rows];
      plan.multiply(x, 0, y, 0);
      assertThat(y).startsWith(expected);
      plan.multiplyInterleaved(8, x, y);
      assertThat(IntStream.range(0, y.length)).allMatch(i -> y[i] == expected[i / 8]);
      assertThat(plan.explain()).contains("in place");
    }
  }
}
