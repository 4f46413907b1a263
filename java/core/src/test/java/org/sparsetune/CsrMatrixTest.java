package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsrMatrixTest {
  private static double[] denseRow(CsrMatrix matrix, int row) {
    return IntStream.range(0, matrix.cols()).mapToDouble(j -> matrix.get(row, j)).toArray();
  }

  @Test
  void sortsRowsAndSumsDuplicatesWithoutTouchingTheCallersArrays() {
    int[] columns = {1, 0, 1};
    double[] values = {2, 5, 3};
    CsrMatrix matrix = CsrMatrix.of(1, 2, new int[] {0, 3}, columns, values);
    assertThat(denseRow(matrix, 0)).containsExactly(5, 5);
    assertThat(matrix.nonzeros()).isEqualTo(2);
    assertThat(columns).containsExactly(1, 0, 1);
    assertThat(values).containsExactly(2, 5, 3);
  }

  @Test
  void ignoresSpareCapacity() {
    CsrMatrix matrix =
        CsrMatrix.of(
            2, 2, new int[] {0, 1, 2}, new int[] {0, 1, 99}, new double[] {4, 3, Double.NaN});
    assertThat(denseRow(matrix, 1)).containsExactly(0, 3);
  }

  @ParameterizedTest
  @CsvSource({
    "0 1 2, 0 2, column 2 at position 1",
    "0 1 2, -1 0, column -1 at position 0",
    "0 2 1, 0 1, rowPtr[2] is 1",
    "1 2 3, 0 1, indices start at 0",
    "0 1 3, 0 1, colIdx has 2 entries",
    "0 1, 0 1, rowPtr has 2 entries"
  })
  void namesWhatIsWrongWithArrays(String rowPtr, String colIdx, String message) {
    Function<String, int[]> ints =
        text -> Stream.of(text.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CsrMatrix.of(2, 2, ints.apply(rowPtr), ints.apply(colIdx), new double[2]))
        .withMessageContaining(message);
  }

  /**
   * Large enough for several threads, and for rows that cross the pieces in which it is checked.
   */
  @Property(tries = 30, seed = "2")
  void largeArraysInAnyOrderEqualTheirSums(
      @ForAll long seed, @ForAll @IntRange(max = 2) int disorder) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] rowPtr = new int[3001];
    IntStream.range(0, 3000)
        .forEach(i -> rowPtr[i + 1] = rowPtr[i] + random.nextInt(3) * random.nextInt(40));
    int[] columns = new int[rowPtr[3000]];
    for (int i = 0; i < 3000; i++) {
      for (int k = rowPtr[i], column = random.nextInt(9); k < rowPtr[i + 1]; k++) {
        columns[k] = column;
        column += disorder == 2 ? random.nextInt(-Math.min(column, 2), 3) : random.nextInt(1, 3);
      }
    }
    for (int k = 4096; disorder == 1 && k < columns.length; k += 4096 * random.nextInt(1, 9)) {
      columns[k] = columns[k - 1];
    }
    double[] first = random.doubles(columns.length).map(v -> seed % 2 == 0 ? 1 : v).toArray();
    double[] second = random.doubles(columns.length).toArray();
    CsrMatrix matrix = CsrMatrix.of(3000, 200, rowPtr, columns, first);
    CsrMatrix updated = matrix.withValues(second);
    for (int i = 0; i < 3000; i++) {
      double[][] sums = new double[2][200];
      for (int k = rowPtr[i]; k < rowPtr[i + 1]; k++) {
        sums[0][columns[k]] += first[k];
        sums[1][columns[k]] += second[k];
      }
      assertThat(
              Arrays.deepEquals(new double[][] {denseRow(matrix, i), denseRow(updated, i)}, sums))
          .isTrue();
    }
  }

  @Test
  void newValuesMayHaveSpareCapacityIfTheFirstHad() {
    int[] rowPtr = {0, 1};
    assertThat(
            CsrMatrix.of(1, 1, rowPtr, new int[2], new double[2])
                .withValues(new double[] {4, 9, 9})
                .get(0, 0))
        .isEqualTo(4);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> CsrMatrix.of(1, 1, rowPtr, new int[1], new double[1]).withValues(new double[2]));
  }

  @Test
  void anOrderThatWasNotKeptIsNeverGuessed() {
    double[] values = {20, 10};
    int[] backwards = {1, 0};
    CsrMatrix.Builder builder = CsrMatrix.builder(2, 2).addAll(backwards, backwards, values, 2);
    CsrMatrix matrix = builder.buildInRowOrder(1);
    assertThatIllegalStateException()
        .isThrownBy(() -> matrix.withValues(values))
        .withMessageContaining("inRowOrder");
    assertThatIllegalStateException().isThrownBy(() -> Plan.tune(matrix).withValues(values));
    assertThatIllegalStateException()
        .isThrownBy(() -> builder.add(1, 1, 0).build().withValues(new double[3]));
    assertThat(matrix.inRowOrder().withValues(values).diagonal()).containsExactly(20, 10);
    assertThat(
            CsrMatrix.builder(2, 2)
                .add(0, 0, 1)
                .add(1, 1, 1)
                .buildInRowOrder(1)
                .withValues(values)
                .diagonal())
        .containsExactly(20, 10);
  }

  @Test
  void refusesBadShapesAndEntries() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CsrMatrix.builder(-1, 2))
        .withMessageContaining("-1 x 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CsrMatrix.builder(2, 2).add(2, 0, 1))
        .withMessageContaining("(2, 0)");
  }

  @Property(tries = 100, seed = "1")
  void builderEqualsADenseSum(@ForAll long seed, @ForAll @IntRange(max = 300) int count) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] dense = new double[7][11];
    CsrMatrix.Builder builder = CsrMatrix.builder(7, 11);
    for (int k = 0; k < count; k++) {
      int row = random.nextInt(7);
      int column = random.nextInt(11);
      double value = random.nextBoolean() ? 1 : random.nextDouble();
      dense[row][column] += value;
      builder.add(row, column, value);
      if (random.nextInt(100) == 0) {
        assertThat(builder.build().get(row, column)).isEqualTo(dense[row][column]);
      }
    }
    CsrMatrix matrix = builder.build();
    for (int row = 0; row < 7; row++) {
      assertThat(denseRow(matrix, row)).containsExactly(dense[row]);
    }
  }

  @Test
  void rowsOfOnesSurviveOtherValuesAndGrowth() {
    int length = 700_000;
    int[] columns = IntStream.range(0, length).toArray();
    double[] values = new double[length];
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(5, length);
    for (int row = 0; row < 4; row++) {
      Arrays.fill(values, row == 2 ? 7 : 1);
      builder.addRow(columns, values, length);
    }
    CsrMatrix matrix = builder.build();
    for (int row = 0; row < 4; row++) {
      assertThat(matrix.copyRow(row, columns, values, 0)).isEqualTo(length);
      assertThat(Arrays.stream(values).sum()).isEqualTo(length * (row == 2 ? 7.0 : 1.0));
      assertThat(columns[length - 1]).isEqualTo(length - 1);
    }
    assertThat(matrix.rowLength(4)).isZero();
    assertThatIllegalStateException().isThrownBy(() -> builder.addRow(columns, values, 1));
  }
}
