package org.sparsetune;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongFunction;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The promises of a plan that lie above the kernels. */
class PlanTest {
  private static final double NAN = Double.NaN;
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final Example S = Example.of(new double[] {4, 1}, new double[] {1, 3});

  static Plan tune(Example example, Backend backend) {
    return Plan.tune(example.matrix(), Options.defaults().backend(backend));
  }

  @Provide
  Arbitrary<Example> exact() {
    return Examples.exact();
  }

  @Property(tries = 150, seed = "1")
  void everyInterfaceGivesTheProduct(
      @ForAll("exact") Example example,
      @ForAll Backend backend,
      @ForAll Selector selector,
      @ForAll @IntRange(min = 1, max = 4) int threads) {
    double[] x = Examples.wholeVector(example.cols(), 1);
    double[] expected = example.times(x);
    Options options =
        Options.defaults()
            .threads(threads)
            .selector(selector)
            .backend(selector == Selector.PROFILER ? Backend.NATIVE : backend);
    try (Plan plan = Plan.tune(example.matrix(), options);
        Arena confined = Arena.ofConfined();
        Arena shared = Arena.ofShared()) {
      double[] y = new double[example.rows()];
      plan.multiply(x, y);
      assertThat(y).containsExactly(expected, within(0.0));
      List<LongFunction<MemorySegment>> kinds =
          List.of(
              n -> confined.allocate(JAVA_DOUBLE, n),
              n -> shared.allocate(JAVA_DOUBLE, n),
              n -> MemorySegment.ofArray(new double[(int) n + 1]).asSlice(8),
              n -> MemorySegment.ofArray(new byte[8 * (int) n]),
              n -> confined.allocate(8 * n + 3, 8).asSlice(3));
      for (int k = 0; k < kinds.size() * kinds.size(); k++) {
        MemorySegment from =
            kinds.get(k % kinds.size()).apply(x.length).copyFrom(MemorySegment.ofArray(x));
        MemorySegment to = kinds.get(k / kinds.size()).apply(y.length);
        plan.multiply(from.asReadOnly(), to);
        plan.multiply(3, from, -2, to);
        assertThat(to.toArray(JAVA_DOUBLE_UNALIGNED)).containsExactly(expected, within(0.0));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void zeroFactorsKeepTheirVectorsUnread(Backend backend) {
    try (Plan plan = tune(S, backend)) {
      double[] y = {NAN, INF};
      plan.multiply(2, new double[] {1, 1}, 0, y);
      assertThat(y).containsExactly(10, 8);
      plan.multiply(0, new double[] {NAN, NAN}, 2, y);
      assertThat(y).containsExactly(20, 16);
    }
  }

  @ParameterizedTest
  @EnumSource
  void storedZerosCountAndPaddingDoesNot(Backend backend) {
    CsrMatrix matrix =
        CsrMatrix.builder(4, 3).add(0, 1, 2).add(1, 0, 1).add(1, 2, 1).add(3, 0, -0.0).build();
    try (Plan plan = Plan.tune(matrix, Options.defaults().backend(backend))) {
      double[] y = new double[4];
      plan.multiply(new double[] {INF, 1, 1}, y);
      assertThat(y).isEqualTo(new double[] {2, INF, 0, NAN});
    }
  }

  @Test
  void ownsItsData() {
    double[] values = {4, 3};
    int[] columns = {0, 1};
    try (Plan plan = Plan.tune(CsrMatrix.of(2, 2, new int[] {0, 1, 2}, columns, values))) {
      values[0] = 9;
      columns[1] = 99;
      double[] y = new double[2];
      plan.multiply(new double[] {1, 1}, y);
      assertThat(y).containsExactly(4, 3);
    }
  }

  @Test
  void judgesOverlapByRange() {
    try (Plan plan = Plan.tune(S.matrix())) {
      double[] both = {1, 1, 0, 0};
      plan.multiply(both, 0, both, 2);
      assertThat(both).containsExactly(1, 1, 5, 4);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> plan.multiply(both, 0, both, 1))
          .withMessageContaining("overlap");
      MemorySegment segment = MemorySegment.ofArray(both);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> plan.multiply(segment.asSlice(0, 16), segment.asSlice(8, 16)))
          .withMessageContaining("overlap");
    }
  }

  @Test
  void refusesBadOperandsBeforeTouchingY() {
    Plan plan = Plan.tune(S.matrix());
    double[] y = {7, 7};
    MemorySegment to = MemorySegment.ofArray(y);
    MemorySegment closed;
    try (Arena arena = Arena.ofConfined()) {
      closed = arena.allocate(JAVA_DOUBLE, 2);
    }
    assertThatThrownBy(() -> plan.multiply(new double[3], y))
        .hasMessage("x has 3 entries, but the matrix has 2 columns");
    assertThatThrownBy(() -> plan.multiply(new double[2], new double[1]))
        .hasMessageContaining("y has 1");
    assertThatThrownBy(() -> plan.multiply(new double[2], Integer.MAX_VALUE, y, 0))
        .hasMessageContaining("offset");
    assertThatThrownBy(() -> plan.multiply(new double[2], 0, y, -1))
        .hasMessageContaining("offset is -1");
    assertThatThrownBy(() -> plan.multiply(closed, to)).hasMessage("x is closed");
    assertThatThrownBy(() -> plan.multiply(MemorySegment.ofArray(new double[2]), to.asReadOnly()))
        .hasMessage("y is read-only");
    plan.close();
    plan.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> plan.multiply(new double[2], y))
        .withMessage("the plan is closed");
    assertThat(y).containsExactly(7, 7);
  }

  @Test
  void explainsWhatRuns() {
    for (Backend backend : List.of(Backend.NATIVE, Backend.VECTOR, Backend.SCALAR)) {
      try (Plan plan = tune(S, backend)) {
        assertThat(plan.explanation().backend()).isEqualTo(backend);
        assertThat(plan.explain())
            .contains(backend.name(), plan.explanation().bottleneck().name(), "it was requested");
      }
    }
  }

  @Test
  void theProfilerNeedsTheNativeBackEnd() {
    Options options = Options.defaults().backend(Backend.SCALAR).selector(Selector.PROFILER);
    assertThatThrownBy(() -> Plan.tune(S.matrix(), options))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("native");
  }

  @Property(tries = 60, seed = "2")
  void reproduciblePlansAgreeEverywhere(
      @ForAll Examples.Shape shape,
      @ForAll Backend backend,
      @ForAll Selector selector,
      @ForAll @IntRange(min = 1, max = 4) int threads,
      @ForAll @IntRange(max = 3) int effort) {
    Example example = Examples.make(shape, Examples.Values.REAL, threads);
    double[] x = Examples.realVector(example.cols(), 1);
    Options options =
        Options.defaults()
            .reproducible(true)
            .threads(threads)
            .selector(selector)
            .expectedCalls(1L << (10 * effort))
            .backend(selector == Selector.PROFILER ? Backend.NATIVE : backend);
    try (Plan plan = Plan.tune(example.matrix(), options)) {
      double[] y = new double[example.rows()];
      plan.multiply(x, y);
      assertThat(y).isEqualTo(example.times(x));
    }
  }
}
