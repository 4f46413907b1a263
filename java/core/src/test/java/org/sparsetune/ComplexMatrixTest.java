package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.sparsetune.DenseComplex.Kind;

class ComplexMatrixTest {
  private static void assertSame(ComplexMatrix found, DenseComplex expected) {
    assertThat(found.rows()).isEqualTo(expected.rows());
    assertThat(DenseComplex.of(found).entries()).containsExactly(expected.entries());
  }

  @Property(tries = 60, seed = "1")
  void algebraAgreesWithDenseMatrices(@ForAll long seed) {
    Random random = new Random(seed);
    int rows = random.nextInt(12);
    int cols = random.nextInt(12);
    DenseComplex a = DenseComplex.random(rows, cols, random.nextDouble(), Kind.GENERAL, random);
    DenseComplex b = DenseComplex.random(rows, cols, random.nextDouble(), Kind.GENERAL, random);
    try (ComplexMatrix x = a.sparse();
        ComplexMatrix y = b.sparse()) {
      assertSame(x, a);
      assertSame(x.transpose(), a.transposed(1));
      assertSame(x.adjoint(), a.transposed(-1));
      assertSame(x.conjugate(), a.transposed(-1).transposed(1));
      assertSame(x.plus(2, -3, y), a.plus(2, -3, b));
      assertSame(y.scaled(0.5, 4), DenseComplex.zeros(rows, cols).plus(0.5, 4, b));
      assertSame(
          ComplexMatrix.of(x.real(), y.imaginary()), new DenseComplex(rows, cols, a.re(), b.im()));
      assertSame(
          x.plus(0, 1, y.real()),
          a.plus(0, 1, new DenseComplex(rows, cols, b.re(), new double[rows][cols])));
    }
  }

  @Property(tries = 12, seed = "2")
  void symmetricAndHermitianAreToldApart(@ForAll Kind kind, @ForAll long seed) {
    DenseComplex dense = DenseComplex.random(15, 15, 0.3, kind, new Random(seed));
    assertThat(dense.sparse().isSymmetric()).isEqualTo(kind == Kind.SYMMETRIC);
    assertThat(dense.sparse().isHermitian()).isEqualTo(kind == Kind.HERMITIAN);
  }

  @Test
  void aHermitianDiagonalIsRealWithinTheTolerance() {
    ComplexMatrix a =
        ComplexMatrix.of(1, 1, new int[] {0, 1}, new int[] {0}, new double[] {1, 1e-15});
    assertThat(a.isHermitian()).isFalse();
    assertThat(a.isHermitian(1e-16)).isFalse();
    assertThat(a.isHermitian(1e-14)).isTrue();
  }

  @Test
  void tripletsAreSummedAndTakeNewValuesInTheirOrder() {
    ComplexMatrix a =
        ComplexMatrix.ofTriplets(
            2, 2, new int[] {1, 0, 1}, new int[] {1, 1, 1}, new double[] {1, 2, 3, 4, 5, 6});
    assertThat(a.nonzeros()).isEqualTo(2);
    assertThat(a.get(0, 1)).containsExactly(3, 4);
    assertThat(a.diagonal()).containsExactly(0, 0, 6, 8);
    ComplexMatrix next = a.withValues(new double[] {10, 20, 30, 40, 1, 2});
    assertThat(next.get(0, 1)).containsExactly(30, 40);
    assertThat(next.get(1, 1)).containsExactly(11, 22);
  }

  @Test
  void anInfinitePartLeavesTheOtherAlone() {
    CsrMatrix real = CsrMatrix.builder(1, 2).add(0, 0, Double.POSITIVE_INFINITY).build();
    CsrMatrix imaginary = CsrMatrix.builder(1, 2).add(0, 0, 1).add(0, 1, 2).build();
    assertThat(ComplexMatrix.of(real, imaginary).scaled(2, 0).get(0, 0))
        .containsExactly(Double.POSITIVE_INFINITY, 2);
  }

  @Test
  void badInputIsNamed() {
    int[] rowPtr = {0, 2};
    int[] columns = {0, 1};
    assertThatThrownBy(() -> ComplexMatrix.of(1, 2, rowPtr, columns, new double[3]))
        .hasMessageContaining("each entry takes two");
    assertThatThrownBy(() -> ComplexMatrix.of(1, 2, rowPtr, columns, new double[2]))
        .hasMessageContaining("each entry takes two");
    assertThatThrownBy(
            () ->
                ComplexMatrix.of(CsrMatrix.builder(1, 2).build(), CsrMatrix.builder(2, 1).build()))
        .hasMessage("the real part is 1 x 2, but the imaginary part is 2 x 1");
    ComplexMatrix a = ComplexMatrix.of(1, 2, rowPtr, columns, new double[4]);
    a.close();
    assertThatThrownBy(a::adjoint).isInstanceOf(IllegalStateException.class);
  }
}
