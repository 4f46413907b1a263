package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.matrix.SmallCsr;
import org.sparsetune.internal.matrix.SmallTriplets;
import org.sparsetune.internal.runtime.ColdStart;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** Small matrices in a new JVM, which do without the native library and the tuner. */
class QuickStartProperties {
  @Property(tries = 60, seed = "1")
  void theHeapFormHasTheBitsOfEveryTunedPlan(
      @ForAll @IntRange(max = 500) int rows,
      @ForAll @IntRange(min = 1, max = 900) int cols,
      @ForAll @IntRange(max = 32) int longestRow,
      @ForAll boolean banded,
      @ForAll long seed) {
    Random random = new Random(seed);
    SmallTriplets triplets = new SmallTriplets(rows, cols);
    int[] rowPtr = new int[rows + 1];
    int[] colIdx = new int[rows * longestRow];
    double[] values = random.doubles(colIdx.length, -1, 1).toArray();
    for (int row = 0, k = 0; row < rows; rowPtr[++row] = k) {
      for (int left = random.nextInt(longestRow + 1); left > 0; left--, k++) {
        colIdx[k] = banded ? (row + left) % cols : random.nextInt(cols);
        assertThat(triplets.tryAdd(row, colIdx[k], values[k])).isTrue();
      }
    }
    double[] x = random.doubles(cols).toArray();
    SmallCsr copied = SmallCsr.copy(rows, cols, rowPtr, colIdx, values);
    for (SmallCsr small : new SmallCsr[] {copied, triplets.tryBuild()}) {
      double[] early = new double[rows];
      small.multiply(x, early);
      try (CsrMatrix matrix = new CsrMatrix(small.toCsr())) {
        assertThat(small.nonzeros()).isEqualTo(matrix.nonzeros());
        assertThat(small.diagonal()).isEqualTo(matrix.diagonal());
        for (Backend backend : Backend.values()) {
          try (Plan plan = Plan.tune(matrix, Options.defaults().backend(backend))) {
            double[] y = new double[rows];
            plan.multiply(x, y);
            assertThat(y).as(plan.explain()).isEqualTo(early);
          }
        }
      }
    }
  }

  @Example
  void malformedArraysAreLeftToTheFullChecks() {
    double[] two = {1, 2};
    assertThat(SmallCsr.copy(2, 2, new int[] {0, 2, 1}, new int[2], two)).isNull();
    assertThat(SmallCsr.copy(2, 2, new int[] {0, 1, 3}, new int[2], two)).isNull();
    assertThat(SmallCsr.copy(2, 2, new int[] {1, 1, 2}, new int[2], two)).isNull();
    assertThat(SmallCsr.copy(2, 2, new int[] {0, 1}, new int[2], two)).isNull();
    assertThat(SmallCsr.copy(2, 2, new int[] {0, 1, 2}, new int[] {0, 2}, two)).isNull();
    assertThat(SmallCsr.copy(2, 2, new int[] {0, 1, 2}, new int[] {-1, 0}, two)).isNull();
    assertThat(SmallCsr.copy(-1, 2, new int[] {0}, new int[2], two)).isNull();
  }

  @Example
  void aFirstSolveLoadsNoLibraryAndKeepsAPlansPromises() throws Exception {
    assertThat(Jvm.run(NewJvm.class, "", Map.of())).isEqualTo("NATIVE");
  }

  static final class NewJvm {
    private static final int SIZE = 3000;

    static void main(String[] args) {
      CsrMatrix.Builder builder = CsrMatrix.builder(SIZE, SIZE);
      for (int i = SIZE - 1; i > 0; i--) {
        builder.add(i, i, 1.1).add(i, i - 1, -1).add(i - 1, i, -1).add(i - 1, i - 1, 1.2);
      }
      CsrMatrix matrix = builder.build();
      CsrMatrix grown = builder.add(0, 5, 7).build();
      Plan plan = Plan.tune(matrix);
      Plan closed = Plan.tune(matrix);
      closed.close();
      double[] early = solve(plan);
      matrix.close();
      assertThat(ColdStart.isOn()).isTrue();

      assertThatIllegalStateException().isThrownBy(() -> closed.multiply(early, new double[SIZE]));
      assertThatIllegalStateException().isThrownBy(closed::matrix);
      assertThatIllegalStateException().isThrownBy(matrix::diagonal);
      assertThatIllegalArgumentException().isThrownBy(() -> plan.multiply(early, early));
      assertThat(ColdStart.isOn()).isFalse();
      assertThat(solve(plan)).isEqualTo(early);
      assertThat(closed.explain()).isEqualTo(plan.explain());
      assertThat(plan.matrix().get(0, 5)).isZero();
      assertThat(grown.get(0, 5)).isEqualTo(7);

      double[] asAdded = new double[4 * (SIZE - 1)];
      Arrays.setAll(asAdded, k -> k % 4);
      assertThat(plan.withValues(asAdded).matrix().get(1, 1)).isEqualTo(3);
      System.out.println(plan.explanation().backend());
    }

    private static double[] solve(Plan plan) {
      double[] x = new double[SIZE];
      Solver.cg(plan)
          .preconditioner(Preconditioner.jacobi(plan.matrix()))
          .solve(new Random(1).doubles(SIZE).toArray(), x)
          .orThrow();
      return x;
    }
  }
}
