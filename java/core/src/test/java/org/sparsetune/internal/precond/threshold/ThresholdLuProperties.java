package org.sparsetune.internal.precond.threshold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;

class ThresholdLuProperties {
  private static ApproximateInverse factors(CsrMatrix matrix, double maxMultiplications) {
    return new ThresholdLu.Effort(0, maxMultiplications).factorise(Insides.of(Plan.tune(matrix)));
  }

  private static double[] times(CsrMatrix matrix, double[] x) {
    double[] b = new double[x.length];
    try (Plan plan = Plan.tune(matrix)) {
      plan.multiply(x, b);
    }
    return b;
  }

  /** A dominant diagonal makes it well conditioned, before its rows are shuffled and scaled. */
  @Property(tries = 150, seed = "1")
  void factorsThatDropNothingSolveShuffledAndScaledSystems(
      @ForAll @IntRange(min = 1, max = 200) int n,
      @ForAll @IntRange(max = 6) int others,
      @ForAll long seed) {
    Random random = new Random(seed);
    List<Integer> rows = new ArrayList<>(IntStream.range(0, n).boxed().toList());
    Collections.shuffle(rows, random);
    double[] units = random.doubles(n, -20, 20).map(power -> Math.pow(10, power)).toArray();
    CsrMatrix.Builder builder = CsrMatrix.builder(n, n);
    for (int i = 0; i < n; i++) {
      double scale = Math.pow(10, random.nextDouble(-20, 20));
      builder.add(rows.get(i), i, scale * units[i] * (others + 1));
      for (int j : random.ints(others, 0, n).toArray()) {
        builder.add(rows.get(i), j, scale * units[j] * random.nextDouble(-1, 1));
      }
    }
    CsrMatrix matrix = builder.build();
    double[] x = new double[n];
    factors(matrix, Double.MAX_VALUE)
        .apply(times(matrix, Arrays.stream(units).map(unit -> 1 / unit).toArray()), x);
    for (int j = 0; j < n; j++) {
      assertThat(x[j] * units[j]).isCloseTo(1, within(1e-8));
    }
  }

  @Example
  void anArrowMakesNoFill() {
    CsrMatrix.Builder arrow = CsrMatrix.builder(1000, 1000).add(0, 0, 2000);
    IntStream.range(1, 1000).forEach(i -> arrow.add(i, i, 2).add(0, i, 1).add(i, 0, 1));
    assertThat(factors(arrow.build(), 999).failure()).isNull();
  }

  /** In its own order, a grid of this side takes about 1e8 multiplications. */
  @Example
  void aGridFillsFarLessThanItsBand() {
    CsrMatrix.Builder grid = CsrMatrix.builder(10_000, 10_000);
    for (int i = 0; i < 10_000; i++) {
      grid.add(i, i, 4);
      for (int j : new int[] {i % 100 == 0 ? -1 : i - 1, i - 100}) {
        if (j >= 0) {
          grid.add(i, j, -1).add(j, i, -1);
        }
      }
    }
    assertThat(factors(grid.build(), 1.5e7).failure()).isNull();
    assertThat(factors(grid.build(), 1e6).note()).contains("time allowed");
  }

  @Example
  void theAutomaticSolverSolvesAShiftAndCallsASingularMatrixSingular() {
    CsrMatrix.Builder shift = CsrMatrix.builder(500, 500);
    IntStream.range(0, 500).forEach(i -> shift.add(i, (i + 7) % 500, 2).add(i, (i + 99) % 500, 1));
    CsrMatrix matrix = shift.build();
    double[] expected = new Random(1).doubles(500).toArray();
    double[] x = new double[500];
    try (Solver solver = Solver.auto(matrix)) {
      solver.solve(times(matrix, expected), x).orThrow();
    }
    assertThat(x).containsExactly(expected, within(1e-7));
    try (Solver solver =
        Solver.auto(
            CsrMatrix.builder(2, 2)
                .add(0, 0, 1)
                .add(0, 1, 2)
                .add(1, 0, -2)
                .add(1, 1, -4)
                .build())) {
      SolveResult result = solver.solve(new double[] {1, 1}, new double[2]);
      assertThat(result.converged()).isFalse();
      assertThat(result.note()).contains("singular");
    }
  }
}
