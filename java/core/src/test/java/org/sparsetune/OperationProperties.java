package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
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
    return Examples.options();
  }

  /** Far quicker than AssertJ's comparison with a tolerance, which matters for wide examples. */
  private static void assertSameNumbers(double[] actual, double[] expected) {
    assertThat(
            IntStream.range(0, expected.length).filter(i -> actual[i] != expected[i]).findFirst())
        .isEmpty();
  }

  @Property(tries = 100, seed = "1")
  void transposedMultiply(@ForAll("exact") Example example, @ForAll("options") Options options) {
    double[] x = Examples.wholeVector(example.rows(), 1);
    double[] expected = example.transposedTimes(x);
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      double[] y = new double[example.cols()];
      plan.multiplyTransposed(x, y);
      plan.multiplyTransposed(3, x, -2, y);
      assertSameNumbers(y, expected);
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
    double[][] apart =
        IntStream.range(0, count).mapToObj(v -> part(x, v, count)).toArray(double[][]::new);
    double[][] products = new double[count][example.rows()];
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      plan.multiplyInterleaved(count, x, y);
      plan.multiply(apart, products);
    }
    for (int v = 0; v < count; v++) {
      assertThat(part(y, v, count))
          .containsExactly(example.times(apart[v]), within(0.0))
          .containsExactly(products[v], within(0.0));
    }
  }

  /** X is too large for the caches, so it is copied and prefetched. */
  @Property(tries = 1, seed = "2")
  void manyLongVectors(@ForAll long seed) {
    int rows = 40_000;
    int count = 127;
    Example example = AlgebraProperties.scattered(rows, rows / 2, seed);
    double[] x = Examples.wholeVector(count * example.cols(), 1);
    double[] y = new double[count * rows];
    try (Plan plan = Plan.tune(example.matrix())) {
      plan.multiplyInterleaved(count, x, y);
    }
    for (int v : new int[] {0, 119, 121, 125, 126}) {
      assertSameNumbers(part(y, v, count), example.times(part(x, v, count)));
    }
  }

  @Property(tries = 60, seed = "2")
  void gramProductsAreTheTransposeTimesTheProduct(
      @ForAll @IntRange(max = 300) int rows,
      @ForAll @IntRange(max = 70) int cols,
      @ForAll("options") Options options,
      @ForAll @IntRange(min = 1, max = 19) int count) {
    Example example = AlgebraProperties.scattered(rows, cols, count);
    Example widened = Example.empty("with ones", rows, cols + 1);
    for (int row = 0; row < rows; row++) {
      widened.entries().get(row).putAll(example.entries().get(row));
      widened.put(row, cols, 1);
    }
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      assertGram(example, count, (x, y) -> plan.multiplyGram(count, x, y));
      assertGram(widened, count, (x, y) -> plan.multiplyGramWithIntercept(count, x, y));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> plan.multiplyGram(count, new double[count * cols], new double[9999]));
    }
  }

  private static void assertGram(Example a, int count, BiConsumer<double[], double[]> gram) {
    double[] x = Examples.wholeVector(count * a.cols(), 1);
    double[] y = new double[x.length];
    Arrays.fill(y, Double.NaN);
    gram.accept(x, y);
    for (int v = 0; v < count; v++) {
      assertSameNumbers(part(y, v, count), a.transposedTimes(a.times(part(x, v, count))));
    }
  }

  private static double[] part(double[] all, int v, int count) {
    return IntStream.range(0, all.length / count).mapToDouble(j -> all[j * count + v]).toArray();
  }

  @Property(tries = 8, seed = "2")
  void aGramProductInPartsHasTheSameBitsOnAnyThreads(@ForAll("options") Options options) {
    Example example = AlgebraProperties.scattered(80_000, 100, 1);
    double[] x = Examples.realVector(4 * example.cols(), 1);
    double[][] y = new double[2][x.length];
    try (Plan alone = Plan.tune(example.matrix(), Options.defaults().threads(1));
        Plan plan = Plan.tune(example.matrix(), options)) {
      assertGram(example, 4, (in, out) -> plan.multiplyGram(4, in, out));
      alone.multiplyGram(4, x, y[0]);
      plan.multiplyGram(4, x, y[1]);
    }
    assertThat(y[1]).isEqualTo(y[0]);
  }

  @Property(tries = 100, seed = "3")
  void fusedEpilogues(@ForAll("exact") Example any, @ForAll("options") Options options) {
    Example example = any.squared();
    int side = example.rows();
    double[] x = Examples.wholeVector(side, 1);
    double[] expected = example.times(x);
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      double[] y = new double[side];
      assertThat(plan.multiplyDot(x, y))
          .isEqualTo(IntStream.range(0, side).mapToDouble(i -> x[i] * expected[i]).sum());
      assertThat(y).containsExactly(expected, within(0.0));

      double[] b = Examples.wholeVector(side, 2);
      double[] d = Examples.wholeVector(side, 3);
      plan.relax(d, b, x, y);
      assertThat(IntStream.range(0, side))
          .allMatch(i -> y[i] == x[i] + d[i] * (b[i] - expected[i]));
      double[] residual = b.clone();
      plan.residual(residual, x, residual);
      assertThat(IntStream.range(0, side)).allMatch(i -> residual[i] == b[i] - expected[i]);
    }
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
          Plan retuned = Plan.tune(reusing.matrix())) {
        retuned.multiply(x, y);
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

  /** Values repeat, turn distinct, and then move like a front, so every way to update is taken. */
  @Property(tries = 40, seed = "6")
  void aChainOfUpdatesKeepsItsTransposeRight(
      @ForAll("exact") Example example, @ForAll("options") Options options) {
    double[] x = Examples.wholeVector(example.rows(), 1);
    double[] y = new double[example.cols()];
    Plan plan = Plan.tune(example.matrix(), options);
    SplittableRandom random = new SplittableRandom(1);
    for (int step = 0; step < 16; step++) {
      double scale = step + 1;
      Example next =
          step < 3
              ? example.map(v -> scale * v)
              : example.map(_ -> random.nextInt(scale < 14 ? 2 : 99));
      try (Plan old = plan) {
        plan = old.withValues(next.values());
      }
      plan.multiplyTransposed(x, y);
      assertSameNumbers(y, next.transposedTimes(x));
    }
    plan.close();
  }

  @Test
  void kernelsOnTheMatrixsOwnArraysRunInSeveralTasks() {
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
