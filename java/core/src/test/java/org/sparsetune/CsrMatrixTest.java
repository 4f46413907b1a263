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
  void rowsSurvivePageBoundariesBetweenOnesAndOtherValues() {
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
