package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.solver.Solver;

/** Closing frees memory at once, and never takes it from someone who still needs it. */
@Timeout(300)
class OwnershipTest {
  private static final int ROWS = 30_000;

  /** In a JVM of its own, since other tests' dropped matrices are freed at any moment. */
  @ParameterizedTest
  @ValueSource(strings = {"-Dsparsetune.isa=portable", "-Dsparsetune.library=missing"})
  void closingFreesAllMemoryWithoutACollection(String option) throws Exception {
    assertThat(
            Jvm.run(EveryOwner.class, "", Map.of(), option, "-XX:+DisableExplicitGC", "-Xmn512m"))
        .endsWith("held: []");
  }

  /** Uses each thing that owns memory, and prints the names of those that left some. */
  static final class EveryOwner {
    private static final List<String> LEAKS = new ArrayList<>();

    private static void check(String name, Runnable use) {
      long before = Hardware.offHeapBytes();
      use.run();
      if (Hardware.offHeapBytes() != before) {
        LEAKS.add(name);
      }
    }

    public static void main(String[] arguments) {
      int count = 300_000;
      int[] rows = new SplittableRandom(1).ints(count, 500, 1000).toArray();
      int[] columns = new SplittableRandom(2).ints(count, 0, 500).toArray();
      double[] values = Examples.realVector(count, 3);
      check("of", () -> CsrMatrix.of(1, 500, new int[] {0, count}, columns, values).close());
      check(
          "refused of",
          () -> assertThatThrownBy(() -> CsrMatrix.of(1, 500, new int[] {0, count}, rows, values)));
      check(
          "triangle",
          () ->
              CsrMatrix.input(1000, 1000)
                  .symmetricTriangle()
                  .triplets(rows, columns, values)
                  .close());
      check(
          "finish",
          () ->
              CsrMatrix.builder(1000, 500).addAll(rows, columns, values, count).finish(2).close());
      check(
          "large build",
          () ->
              CsrMatrix.builder(1, count)
                  .addAll(new int[count], IntStream.range(0, count).toArray(), values, count)
                  .build()
                  .close());
      for (long calls : new long[] {1, 500}) {
        check("plans for " + calls, () -> usePlans(Options.defaults().expectedCalls(calls)));
      }
      check("complex", EveryOwner::useComplex);
      System.out.print("held: " + LEAKS);
    }

    private static void useComplex() {
      double[] b = Examples.realVector(2 * 3000, 2);
      try (CsrMatrix real = Examples.band(3000, 4);
          CsrMatrix imaginary = Examples.band(3000, 2);
          ComplexMatrix first = ComplexMatrix.of(real, imaginary);
          ComplexMatrix next = first.plus(1, 2, imaginary);
          ComplexPlan plan = ComplexPlan.tune(first);
          Solver gmres = Solver.gmres(plan);
          Solver automatic = Solver.auto(first)) {
        next.adjoint().close();
        plan.multiplyTransposed(b, new double[b.length]);
        for (Solver solver : List.of(gmres, automatic)) {
          solver.maxIterations(2).solve(b, new double[b.length]);
          solver.update(next).solve(b, new double[b.length]);
        }
      }
    }

    private static void usePlans(Options options) {
      double[] x = new double[8 * ROWS];
      double[] y = new double[8 * ROWS];
      try (CsrMatrix matrix = Examples.band(ROWS, 10);
          FloatPlan floats = FloatPlan.tune(matrix, options);
          Plan first = Plan.tune(matrix, options)) {
        double[] values = Examples.realVector((int) matrix.nonzeros(), 1);
        floats.asOperator().multiplyTransposed(new double[ROWS], new double[ROWS]);
        first.multiplyInterleaved(8, x, y);
        for (int step = 0; step < 3; step++) {
          values[step] = matrix.get(0, step);
          try (Plan next = first.withValues(values);
              Solver solver = Solver.bicgstab(next)) {
            next.transposed().multiply(2, x, 0, 1, y, 0);
            solver
                .update(values)
                .maxIterations(2)
                .solve(Examples.realVector(ROWS, 2), new double[ROWS]);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 500})
  void plansAndOtherMatricesOutliveAClosedMatrix(long calls) {
    Example example = Examples.make(Examples.Shape.RANDOM, Examples.Values.FLOATS, 1);
    CsrMatrix matrix = CsrMatrix.input(1, 1).triplets(new int[1], new int[1], new double[] {7});
    CsrMatrix other = matrix.withValues(new double[] {8});
    matrix.close();
    matrix.close();
    assertThat(other.get(0, 0)).isEqualTo(8);
    assertThat(matrix.nonzeros()).isOne();
    assertThatIllegalStateException()
        .isThrownBy(() -> matrix.get(0, 0))
        .withMessage("the matrix is closed");
    assertThatIllegalStateException()
        .isThrownBy(() -> Plan.tune(matrix))
        .withMessage("the matrix is closed");

    Plan plan;
    try (CsrMatrix source = example.matrix()) {
      plan = Plan.tune(source, Options.defaults().expectedCalls(calls));
    }
    double[] x = Examples.wholeVector(example.cols(), 1);
    double[] y = new double[example.rows()];
    plan.transposed().close();
    plan.transposed().multiplyTransposed(x, y);
    assertThat(y).containsExactly(example.times(x), within(0.0));
    try (CsrMatrix kept = plan.matrix()) {
      plan.close();
      assertThat(kept.diagonal()).isEqualTo(example.matrix().diagonal());
    }
  }

  @Test
  void closingAMatrixStopsItsReadersWithAnException() {
    for (int round = 0; round < 20; round++) {
      CsrMatrix matrix = Examples.band(ROWS, 10);
      double expected = matrix.get(ROWS - 1, ROWS - 1);
      CountDownLatch started = new CountDownLatch(1);
      FutureTask<Void> reader =
          new FutureTask<>(
              () -> {
                while (matrix.get(ROWS - 1, ROWS - 1) == expected) {
                  started.countDown();
                }
              },
              null);
      Thread.ofPlatform().start(reader);
      while (started.getCount() > 0) {
        Thread.onSpinWait();
      }
      matrix.close();
      assertThatThrownBy(reader::get).hasRootCauseInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void closingAPlanWaitsForInterleavedVectors() {
    Plan plan = Plan.tune(Examples.band(ROWS, 10));
    double[] x = Examples.realVector(16 * ROWS, 1);
    double[] expected = new double[x.length];
    plan.multiplyInterleaved(16, x, expected);
    double[] y = new double[x.length];
    FutureTask<Void> caller = new FutureTask<>(() -> plan.multiplyInterleaved(16, x, y), null);
    Thread.ofPlatform().start(caller);
    while (y[0] == 0 && !caller.isDone()) {
      Thread.onSpinWait();
    }
    plan.close();
    assertThat(y[y.length - 1]).isEqualTo(expected[y.length - 1]);
    assertThat(Arrays.equals(y, expected)).isTrue();
  }

  @Test
  void aBuilderGoesOnAfterItsSmallMatrixIsClosedAndSaysWhyNotAfterALargeOne() {
    CsrMatrix.Builder small = CsrMatrix.builder(1, 2).add(0, 0, 3);
    small.build().close();
    assertThat(small.add(0, 1, 4).build().get(0, 0)).isEqualTo(3);

    CsrMatrix.Builder large = CsrMatrix.builder(1, 300_000);
    IntStream.range(0, 300_000).forEach(j -> large.add(0, j, j));
    large.build().close();
    assertThatIllegalStateException()
        .isThrownBy(() -> large.add(0, 0, 1))
        .withMessageContaining("was closed");
  }
}
