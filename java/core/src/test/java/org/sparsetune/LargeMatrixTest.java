package org.sparsetune;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What shows only in large blocks of memory, or past the length of a critical call. */
class LargeMatrixTest {
  private static final int LONG_ROW = 1_200_000;

  @ParameterizedTest
  @CsvSource({
    "true, 500, FEATURES",
    "true, 1, FEATURES",
    "false, 1, FEATURES",
    "false, 500, BASELINE"
  })
  void aVeryLongRowGivesTheTextbookSum(boolean reproducible, long calls, Selector selector) {
    double[] values = Examples.realVector(LONG_ROW + 1, 1);
    double[] x = Examples.realVector(LONG_ROW + 1, 2);
    int[] columns = IntStream.rangeClosed(0, LONG_ROW).map(k -> k % LONG_ROW).toArray();
    CsrMatrix matrix =
        CsrMatrix.of(2, LONG_ROW, new int[] {0, LONG_ROW, LONG_ROW + 1}, columns, values);
    double sum = 0;
    for (int k = 0; k < LONG_ROW; k++) {
      sum += values[k] * x[k + 1];
    }
    double[] expected = {7, 2 * sum + 1, 2 * (values[LONG_ROW] * x[1]) + 1};
    Options options =
        Options.defaults().reproducible(reproducible).expectedCalls(calls).selector(selector);
    try (Plan plan = Plan.tune(matrix, options);
        Arena arena = Arena.ofConfined()) {
      double[] y = {7, 1, 1};
      plan.multiply(2, x, 1, 1, y, 1);
      assertThat(y).containsExactly(expected, within(reproducible ? 0 : 1e-9 * Math.abs(sum)));
      MemorySegment product = arena.allocateFrom(JAVA_DOUBLE, 1, 1);
      plan.multiply(2, arena.allocateFrom(JAVA_DOUBLE, x).asSlice(Double.BYTES), 1, product);
      assertThat(product.toArray(JAVA_DOUBLE)).containsExactly(y[1], y[2]);
    }
  }

  /** The values start with many ones, which take no memory until another comes. */
  @ParameterizedTest
  @CsvSource({"false", "true"})
  void bulkEntriesLandInOrder(boolean byColumns) {
    int side = 1100;
    int[] slow = IntStream.range(0, side * side).map(k -> k / side).toArray();
    int[] fast = IntStream.range(0, side * side).map(k -> side - 1 - k % side).toArray();
    double[] values =
        IntStream.range(0, side * side).mapToDouble(k -> k < 1 << 20 ? 1 : k).toArray();
    int[] rows = byColumns ? fast : slow;
    int[] columns = byColumns ? slow : fast;
    CsrMatrix.Builder builder =
        CsrMatrix.builder(side, side).addAll(rows, columns, values, values.length);
    assertThatThrownBy(
            () -> builder.addAll(new int[] {0, side}, new int[2], new double[] {5, 5}, 2))
        .hasMessageContaining("is outside");
    CsrMatrix matrix = builder.buildInRowOrder(2);
    assertThat(matrix.nonzeros()).isEqualTo(values.length);
    assertThat(
            IntStream.range(0, values.length)
                .filter(k -> matrix.get(rows[k], columns[k]) != values[k])
                .count())
        .isZero();
  }

  @Test
  void anEarlyDuplicateAmongManyOnesIsSummed() {
    CsrMatrix.Builder builder = CsrMatrix.builder(5000, 1).add(0, 0, 1);
    IntStream.range(0, 5000).forEach(row -> builder.add(row, 0, 1));
    CsrMatrix matrix = builder.build();
    assertThat(new double[] {matrix.get(0, 0), matrix.get(4999, 0)}).containsExactly(2, 1);
  }

  @Test
  void aRefusedBatchLeavesNoValuesBehind() {
    CsrMatrix.Builder builder = CsrMatrix.builder(1, 2);
    assertThatThrownBy(() -> builder.addAll(new int[] {0, 1}, new int[2], new double[] {5, 5}, 2))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(builder.add(0, 1, 1).build().get(0, 1)).isOne();
  }

  @Test
  void panelsCoverEveryRowOnce() {
    CsrMatrix.Builder builder = CsrMatrix.builder(20_000, 20_000);
    IntStream.range(0, 20_000).forEach(i -> builder.add(i, i, i));
    for (long calls : new long[] {1, 500}) {
      try (Plan plan = Plan.tune(builder.build(), Options.defaults().expectedCalls(calls))) {
        int next = 0;
        for (Panel panel : plan.panels()) {
          assertThat(panel.firstRow()).isEqualTo(next);
          assertThat(panel.layouts().values().stream().mapToDouble(share -> share).sum())
              .isCloseTo(1, within(1e-9));
          next += panel.rows();
        }
        assertThat(next).isEqualTo(20_000);
      }
    }
  }
}
