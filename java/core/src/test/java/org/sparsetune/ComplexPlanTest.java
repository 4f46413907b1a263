package org.sparsetune;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.DenseComplex.Kind;
import org.sparsetune.internal.format.symmetric.MirroredRowFormat;
import org.sparsetune.internal.tune.SavedRecipe;

class ComplexPlanTest {
  @Provide
  Arbitrary<Options> options() {
    return Examples.options();
  }

  private static double[] product(ComplexPlan plan, double[] x) {
    double[] y = new double[2 * plan.rows()];
    Arrays.fill(y, Double.NaN);
    plan.multiply(x, y);
    return y;
  }

  private static void assertClose(double[] found, double[] expected) {
    assertThat(found).containsExactly(expected, within(1e-11));
  }

  @Property(tries = 25, seed = "1")
  void everyProductAgreesWithDenseMatrices(@ForAll("options") Options options, @ForAll long seed) {
    Random random = new Random(seed);
    int rows = 1 + random.nextInt(150);
    int cols = 1 + random.nextInt(150);
    DenseComplex a = DenseComplex.random(rows, cols, random.nextDouble(), Kind.GENERAL, random);
    double[] x = random.doubles(2L * cols).toArray();
    double[] b = random.doubles(2L * rows).toArray();
    double[] expected = a.times(x);
    try (ComplexPlan plan = ComplexPlan.tune(a.sparse(), options);
        Arena arena = Arena.ofConfined()) {
      assertClose(product(plan, x), expected);
      MemorySegment segment = arena.allocate(JAVA_DOUBLE, 2L * rows);
      plan.multiply(arena.allocateFrom(JAVA_DOUBLE, x), segment);
      assertClose(segment.toArray(JAVA_DOUBLE), expected);

      double[] shifted = new double[2 * rows + 3];
      plan.multiply(1, x, 0, 0, shifted, 3);
      assertClose(Arrays.copyOfRange(shifted, 3, shifted.length), expected);

      double[] residual = new double[2 * rows];
      plan.residual(b, x, residual);
      Arrays.setAll(residual, i -> b[i] - residual[i]);
      assertClose(residual, expected);

      double[] y = new double[2 * cols];
      plan.multiplyTransposed(b, y);
      assertClose(y, a.transposed(1).times(b));
      plan.multiplyAdjoint(b, y);
      assertClose(y, a.transposed(-1).times(b));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "SCALAR"})
  void oneTriangleIsStoredForAsLongAsNewValuesAllowIt(Backend backend) {
    Example pattern = Example.empty("band", 4000, 4000);
    Random random = new Random(2);
    for (int k = 0; k < 40_000; k++) {
      pattern.put(k % 4000, k % 4000 - random.nextInt(90), random.nextInt(1, 99));
    }
    double[] x = Examples.wholeVector(8000, 1);
    Options options =
        Options.defaults()
            .backend(backend)
            .threads(2)
            .recipe(SavedRecipe.write(MirroredRowFormat.MIRRORED_ROWS));
    ComplexExample symmetric = ComplexExample.of(pattern, Kind.SYMMETRIC);
    ComplexExample hermitian = ComplexExample.of(pattern, Kind.HERMITIAN);
    ComplexExample general =
        new ComplexExample(symmetric.real(), symmetric.imaginary().map(_ -> random.nextInt(9)));
    try (ComplexPlan first = ComplexPlan.tune(symmetric.matrix(), options)) {
      for (ComplexExample next :
          new ComplexExample[] {symmetric, symmetric, hermitian, hermitian, general}) {
        try (ComplexPlan plan = first.withValues(next.matrix())) {
          assertThat(Arrays.equals(product(plan, x), next.times(x))).isTrue();
          assertThat(plan.explanation().bytesPerNonzero() < 12).isEqualTo(!next.equals(general));
        }
      }
    }
  }

  @Test
  void aLargeHermitianGridStoresOneTriangle() {
    int rows = 400_000;
    int[] steps = {1, 70, 4900};
    CsrMatrix.Builder real = CsrMatrix.builder(rows, rows);
    CsrMatrix.Builder imaginary = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows; i++) {
      real.add(i, i, i);
      for (int step : steps) {
        if (i >= step) {
          imaginary.add(i, i - step, i).add(i - step, i, -i);
        }
      }
    }
    try (ComplexMatrix a = ComplexMatrix.of(real.build(), imaginary.build());
        ComplexPlan plan = ComplexPlan.tune(a, Options.defaults().threads(2))) {
      assertThat(plan.explanation().bytesPerNonzero()).as(plan.explain()).isLessThan(12);
    }
  }

  @ParameterizedTest
  @EnumSource
  void everySelectorTakesComplexValues(Selector selector) {
    Random random = new Random(3);
    DenseComplex a = DenseComplex.random(90, 90, 0.2, Kind.HERMITIAN, random);
    double[] x = random.doubles(180).toArray();
    try (ComplexPlan plan = ComplexPlan.tune(a.sparse(), Options.defaults().selector(selector))) {
      assertClose(product(plan, x), a.times(x));
    }
  }

  @Test
  void aPlanOwnsItsMatrixAndChecksItsVectors() {
    ComplexMatrix matrix =
        ComplexMatrix.of(1, 2, new int[] {0, 2}, new int[] {1, 0}, new double[] {1, 2, 3, 4});
    ComplexPlan plan = ComplexPlan.tune(matrix);
    matrix.close();
    assertThat(plan.matrix().get(0, 0)).containsExactly(3, 4);
    assertThat(product(plan.withValues(new double[] {0, 1, 0, 0}), new double[] {9, 9, 2, 5}))
        .containsExactly(-5, 2);
    assertThatThrownBy(() -> plan.multiply(new double[2], new double[2]))
        .hasMessage("x has 2 entries, but the matrix has 2 columns, and each takes two doubles");
    double[] both = new double[6];
    assertThatThrownBy(() -> plan.multiply(1, both, 0, 0, both, 3)).hasMessageContaining("overlap");
    plan.close();
    assertThatThrownBy(() -> plan.multiply(new double[4], new double[2]))
        .isInstanceOf(IllegalStateException.class);
  }
}
