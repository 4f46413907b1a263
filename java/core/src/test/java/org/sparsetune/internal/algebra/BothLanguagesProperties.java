package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

/**
 * The loops in Java give the bits of the kernels in C, which {@code AlgebraProperties} compares
 * with the textbook. The matrices are large enough for several threads, a few rows are long, and
 * many have the same columns as the one before.
 */
class BothLanguagesProperties {
  private static final Isa ISA = NativeLibrary.ISA.value();

  private static Csr random(int rows, int cols, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, cols);
    int[] columns = {};
    for (int row = 0; row < rows; row++) {
      if (row % 500 == 0 || (row % 500 > 10 && random.nextInt(3) > 0)) {
        columns = random.ints(random.nextInt(row % 500 == 0 ? 900 : 12), 0, cols).toArray();
      }
      for (int column : columns) {
        builder.add(row, column, random.nextGaussian());
      }
    }
    try (CsrMatrix matrix = builder.build()) {
      return Insides.borrow(matrix);
    }
  }

  private static void assertSameBits(Csr actual, Csr expected) {
    try (actual) {
      assertThat(actual.view().rowPtr().toArray(JAVA_LONG))
          .isEqualTo(expected.view().rowPtr().toArray(JAVA_LONG));
      assertThat(actual.view().colIdx().toArray(JAVA_INT))
          .isEqualTo(expected.view().colIdx().toArray(JAVA_INT));
      assertThat(actual.view().values().toArray(JAVA_DOUBLE))
          .isEqualTo(expected.view().values().toArray(JAVA_DOUBLE));
    }
  }

  @Property(tries = 8, seed = "1")
  void productsDoNotDependOnHowManyRowsAreKept(
      @ForAll @IntRange(min = 1, max = 5) int threads,
      @ForAll @IntRange(max = 100_000) int maxKept,
      @ForAll long seed) {
    Csr middle = (seed & 1) == 0 ? null : random(2000, 2000, seed + 1);
    Factors factors =
        new Factors(
            random(2000, 2000, seed),
            middle,
            random(2000, (seed & 2) == 0 ? 700 : 9_000_000, seed + 2));
    try (Product inC = new Product(factors, ISA, -1, 1);
        Product twiceInC = new Product(factors, ISA, maxKept, threads);
        Product inJava = new Product(factors, null, maxKept, threads);
        Csr expected = inC.compute()) {
      assertSameBits(twiceInC.compute(), expected);
      assertSameBits(inJava.compute(), expected);
      assertSameBits(twiceInC.computeOn(expected.pattern()), expected);
      assertSameBits(inJava.computeOn(expected.pattern()), expected);
    }
  }

  @Property(tries = 6, seed = "1")
  void transposesAndSumsAgree(@ForAll @IntRange(min = 1, max = 5) int threads, @ForAll long seed) {
    // The wider matrices are transposed in groups of columns.
    int cols = (seed & 1) == 0 ? 1500 : 70_001;
    Csr a = random(50_000, cols, seed);
    Csr b = random(50_000, cols, seed + 1);
    try (Transpose inC = new Transpose(a, ISA, threads);
        Transpose inJava = new Transpose(a, null, threads);
        Csr transposed = inC.compute();
        Csr sum = Sum.merge(a, 0.3, b, ISA, threads)) {
      assertSameBits(inJava.compute(), transposed);
      assertSameBits(Transpose.on(transposed.pattern(), a, threads), transposed);
      assertSameBits(Sum.merge(a, 0.3, b, null, threads), sum);
    }
  }
}
