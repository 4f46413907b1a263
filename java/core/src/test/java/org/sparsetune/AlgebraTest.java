package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sparsetune.AlgebraProperties.assertSame;
import static org.sparsetune.AlgebraProperties.product;
import static org.sparsetune.AlgebraProperties.scattered;
import static org.sparsetune.AlgebraProperties.transposed;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AlgebraTest {
  private static CsrMatrix column(double... values) {
    int[] rowPtr = IntStream.rangeClosed(0, values.length).toArray();
    return CsrMatrix.of(values.length, 1, rowPtr, new int[values.length], values);
  }

  @Test
  void anEntryThatCancelsStaysStoredForNewValues() {
    CsrMatrix row = column(1, 1).transpose();
    try (RepeatedProduct product = RepeatedProduct.times()) {
      CsrMatrix cancelled = product.of(row, column(1, -1));
      assertThat(cancelled.nonzeros()).isOne();
      assertThat(cancelled.get(0, 0)).isZero();
      assertThat(product.of(row, column(1, 2)).get(0, 0)).isEqualTo(3);
    }
  }

  @Test
  void aProductThatCannotFitIsRefusedWithItsSize() {
    double[] ones = new double[1_000_000];
    Arrays.fill(ones, 1);
    CsrMatrix column = column(ones);
    assertThatThrownBy(() -> column.times(column.transpose()))
        .isInstanceOf(OutOfMemoryError.class)
        .hasMessageContainingAll("1000000000000 entries", "MiB");
  }

  @Test
  void aRowLongerThanTheSortersBufferIsSorted() {
    Example a = Example.empty("one row", 1, 60_000);
    IntStream.range(0, a.cols()).forEach(j -> a.put(0, j, 1));
    Example b = scattered(a.cols(), 1_000_000, 1);
    assertSame(a.matrix().times(b.matrix()), product(a, b));
  }

  @Test
  void wrongOperandsAreNamed() {
    CsrMatrix column = column(1, 2);
    CsrMatrix square = column.times(column.transpose());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> column.times(column))
        .withMessageContaining("1 columns, but the other has 2 rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> square.plus(1, column))
        .withMessageContaining("2 x 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> square.permuted(new int[] {1, 1}))
        .withMessageContaining("both 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> square.submatrix(new int[] {0}, new int[] {2}))
        .withMessageContaining("columns[0] is 2");
    RepeatedProduct product = RepeatedProduct.galerkin();
    assertThat(product.of(square, column).get(0, 0)).isEqualTo(25);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> product.of(square, CsrMatrix.builder(2, 1).add(0, 0, 1).build()))
        .withMessageContaining("second operand has another pattern than in the first call: row 1");
    product.close();
    assertThatIllegalStateException().isThrownBy(() -> product.of(square, column));
  }

  @Test
  void manyThreadsWithoutTheNativeLibraryGiveTheSameResults() throws Exception {
    String[] options = {"-ea", "-Dsparsetune.library=missing", "-XX:ActiveProcessorCount=7"};
    assertThat(Jvm.run(Large.class, "", Map.of(), options)).endsWith("equal");
  }

  /** Matrices that are large enough to be cut into many ranges. */
  static final class Large {
    private Large() {}

    static void main() {
      Example a = scattered(20_000, 20_000, 1);
      Example p = scattered(20_000, 3000, 2);
      Example ap = product(a, p);
      assertSame(a.matrix().times(p.matrix()), ap);
      assertSame(ap.matrix().transpose(), transposed(ap));
      assertSame(RepeatedProduct.galerkin().of(a.matrix(), p.matrix()), product(transposed(p), ap));
      System.out.println("equal");
    }
  }
}
