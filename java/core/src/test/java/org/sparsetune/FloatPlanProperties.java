package org.sparsetune;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A plan for floats does all that a plan for doubles does. The examples' sums are exact in floats.
 */
class FloatPlanProperties {
  @Provide
  Arbitrary<Example> small() {
    return Examples.exact().map(example -> example.squared().map(value -> value % 8));
  }

  @Provide
  Arbitrary<Options> options() {
    return Examples.options();
  }

  private static void assertProduct(float[] y, double[] expected) {
    assertThat(Examples.doubles(y)).containsExactly(expected, within(0.0));
  }

  @Property(tries = 100, seed = "1")
  void everyInterfaceGivesTheProduct(
      @ForAll("small") Example example, @ForAll("options") Options any, @ForAll Selector selector) {
    Options options =
        any.selector(selector)
            .backend(selector == Selector.PROFILER ? Backend.NATIVE : any.backend());
    int side = example.rows();
    double[] wide = Examples.wholeVector(side, 1);
    double[] expected = example.times(wide);
    float[] x = Examples.floats(wide);
    try (FloatPlan plan = FloatPlan.tune(example.matrix(), options);
        Arena arena = Arena.ofConfined()) {
      float[] y = new float[side];
      Arrays.fill(y, Float.NaN);
      plan.multiply(x, y);
      plan.multiply(3, x, -2, y);
      assertProduct(y, expected);

      float[] both = Arrays.copyOf(x, 2 * side);
      plan.multiply(both, 0, both, side);
      assertProduct(Arrays.copyOfRange(both, side, 2 * side), expected);

      for (int misalignment = 0; misalignment < 2; misalignment++) {
        MemorySegment to = arena.allocate(4L * side + misalignment, 8).asSlice(misalignment);
        plan.multiply(arena.allocateFrom(JAVA_FLOAT, x), to);
        assertProduct(to.toArray(JAVA_FLOAT_UNALIGNED), expected);
      }

      double dot = IntStream.range(0, side).mapToDouble(i -> wide[i] * expected[i]).sum();
      assertThat(plan.multiplyDot(x, y)).isCloseTo(dot, within(0.0));
      double[] doubles = new double[side];
      assertThat(plan.asOperator().multiplyDot(wide, doubles)).isCloseTo(dot, within(0.0));
      assertThat(doubles).containsExactly(expected, within(0.0));

      plan.residual(y, x, y);
      assertProduct(y, new double[side]);
      plan.relax(x, Examples.floats(expected), x, y);
      assertProduct(y, wide);

      plan.multiplyTransposed(x, y);
      assertProduct(y, example.transposedTimes(wide));
    }
  }

  @Property(tries = 60, seed = "2")
  void newValuesAndSeveralVectors(
      @ForAll("small") Example example,
      @ForAll("options") Options options,
      @ForAll @IntRange(min = 1, max = 11) int count) {
    int side = example.rows();
    Example doubled = example.map(value -> 2 * value);
    double[] x = Examples.wholeVector(count * side, 1);
    double[] last = IntStream.range(0, side).mapToDouble(j -> x[(j + 1) * count - 1]).toArray();
    try (FloatPlan first = FloatPlan.tune(example.matrix(), options);
        FloatPlan second = first.withValues(example.values());
        FloatPlan third = second.withValues(Examples.floats(doubled.values()))) {
      float[] y = new float[count * side];
      third.multiplyInterleaved(count, Examples.floats(x), y);
      double[] expected = doubled.times(last);
      assertThat(IntStream.range(0, side)).allMatch(i -> y[(i + 1) * count - 1] == expected[i]);
      float[][] apart = new float[1][side];
      third.multiply(new float[][] {Examples.floats(last)}, apart);
      assertProduct(apart[0], expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theMatrixIsRoundedOnEveryPath(Backend backend) {
    for (long calls : new long[] {1, 500}) {
      Options options = Options.defaults().backend(backend).expectedCalls(calls);
      try (FloatPlan plan =
          FloatPlan.tune(Example.of(new double[] {1 + 1e-10, -1}).matrix(), options)) {
        float[] y = new float[8];
        float[] x = new float[16];
        Arrays.fill(x, 1);
        plan.multiplyInterleaved(8, x, y);
        plan.multiply(x, 0, y, 0);
        assertThat(y).containsOnly(0);
        assertThat(plan.explanation().isa())
            .isEqualTo(Plan.tune(plan.matrix(), options).explanation().isa());
      }
    }
  }

  @Test
  void refusesWhatFloatsCannotHold() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FloatPlan.tune(Example.of(new double[] {1, 1e39}).matrix()))
        .withMessageContaining("too large");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> FloatPlan.tune(Example.of(new double[] {1}, new double[] {1e-50}).matrix()))
        .withMessageContainingAll("row 1", "too small");
    try (FloatPlan plan = FloatPlan.tune(Example.of(new double[] {1, 1e-50}).matrix())) {
      assertThatIllegalArgumentException()
          .isThrownBy(plan::transposed)
          .withMessageContaining("the transposed matrix");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> plan.withValues(new double[] {1e-50, 0}))
          .withMessageContaining("too small");
    }
  }
}
