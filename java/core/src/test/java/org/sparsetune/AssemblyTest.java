package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Solver;

class AssemblyTest {
  private static final int[][] TWO_BARS = {{0, 1}, {1, 2}};

  /** Whole numbers, so that every order of summation gives the same bits. */
  private static void fill(int element, double[] matrix, double[] vector) {
    for (int k = 0; k < matrix.length; k++) {
      matrix[k] += (element * 7 + k * 3) % 11 - 4;
    }
    for (int k = 0; k < vector.length; k++) {
      vector[k] += (element + k) % 5;
    }
  }

  private static double[][] dense(CsrMatrix a) {
    double[][] entries = new double[a.rows()][a.cols()];
    for (int i = 0; i < a.rows(); i++) {
      int row = i;
      Arrays.setAll(entries[i], j -> a.get(row, j) + 0.0);
    }
    return entries;
  }

  @Property(tries = 60, seed = "33")
  void builderAndAssemblerAgreeWithADenseSum(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int n = random.nextInt(1, 40);
    int[][] elements = new int[random.nextInt(3) == 0 ? 3000 : random.nextInt(30)][];
    Arrays.setAll(elements, _ -> random.ints(random.nextInt(7), -2, n).toArray());
    double[][] expected = new double[n][n];
    double[] load = new double[n];
    CsrMatrix.Builder builder = CsrMatrix.builder(n, n);
    for (int e = 0; e < elements.length; e++) {
      int[] at = elements[e];
      double[] matrix = new double[at.length * at.length];
      double[] vector = new double[at.length];
      fill(e, matrix, vector);
      builder.addElement(at, matrix);
      for (int k = 0; k < matrix.length; k++) {
        if (at[k / at.length] >= 0 && at[k % at.length] >= 0) {
          expected[at[k / at.length]][at[k % at.length]] += matrix[k];
        }
      }
      IntStream.range(0, at.length).filter(k -> at[k] >= 0).forEach(k -> load[at[k]] += vector[k]);
    }
    int[] fixed = random.ints(random.nextInt(6), 0, n).toArray();
    double[] values = Arrays.stream(fixed).mapToDouble(i -> i % 3).toArray();
    double[] b = random.doubles(n).toArray();

    try (CsrMatrix built = builder.build();
        Assembler mesh = Assembler.of(n, elements).threads(random.nextInt(1, 4));
        CsrMatrix assembled = mesh.system(AssemblyTest::fill, b)) {
      assertThat(dense(built)).isDeepEqualTo(expected);
      assertThat(dense(assembled)).isDeepEqualTo(expected);
      assertThat(b).containsExactly(load);

      try (CsrMatrix held = mesh.system(AssemblyTest::fill, fixed, values, b);
          CsrMatrix reference = built.withBoundaryValues(fixed, values, load)) {
        assertThat(dense(held)).isDeepEqualTo(dense(reference));
        assertThat(b).containsExactly(load, within(0.0));
      }
    }
  }

  @Test
  void threadsNeverShareAnUnknownAndGiveTheSameBits() {
    int side = 150;
    int n = side * side;
    // The second mesh has an unknown that every element shares, and so no two may run together.
    for (int hub : new int[] {-1, 0}) {
      int[][] elements = new int[n - side - 1][];
      Arrays.setAll(elements, e -> new int[] {e, e + 1, e + side, e + side + 1, hub});
      AtomicIntegerArray users = new AtomicIntegerArray(n);
      AtomicIntegerArray calls = new AtomicIntegerArray(elements.length);
      Assembler.ElementMatrix code =
          (e, matrix) -> {
            int[] own = Arrays.stream(elements[e]).filter(i -> i >= 0).distinct().toArray();
            Arrays.stream(own).forEach(i -> assertThat(users.getAndIncrement(i)).isZero());
            Arrays.setAll(matrix, k -> Math.sin(e + k));
            Arrays.stream(own).forEach(users::decrementAndGet);
            calls.incrementAndGet(e);
          };
      try (Assembler mesh = Assembler.of(n, elements);
          CsrMatrix serial = mesh.matrix(code);
          CsrMatrix parallel = mesh.threads(4).matrix(code)) {
        assertThat(parallel.rowSums()).isEqualTo(serial.rowSums());
        assertThat(IntStream.range(0, elements.length).map(calls::get)).containsOnly(2);
      }
    }
  }

  /** (k u′)′ = 0 with k = 1 + u, u(0) = 0 and u(1) = 2 has the solution √(1 + 8 x) - 1. */
  @Test
  void aNonlinearLoopAssemblesAndUpdates() {
    int bars = 50;
    int[][] elements = new int[bars][];
    Arrays.setAll(elements, e -> new int[] {e, e + 1});
    double[] u = new double[bars + 1];
    double[] b = new double[bars + 1];
    Assembler.ElementSystem bar =
        (e, matrix, _) -> {
          matrix[0] = matrix[3] = 1 + (u[e] + u[e + 1]) / 2;
          matrix[1] = matrix[2] = -matrix[0];
        };
    int[] ends = {0, bars};
    double[] held = {0, 2};

    try (Assembler mesh = Assembler.of(bars + 1, elements);
        CsrMatrix first = mesh.system(bar, ends, held, b);
        Solver solver = Solver.auto(first)) {
      for (int step = 0; step < 25; step++) {
        try (CsrMatrix next = mesh.system(bar, ends, held, b)) {
          solver.update(next).solve(b, u).orThrow();
        }
      }
    }
    assertThat(u[bars / 2]).isCloseTo(Math.sqrt(5) - 1, within(1e-6));
  }

  @Test
  void aRefusedElementAddsNothing() {
    CsrMatrix.Builder builder = CsrMatrix.builder(3, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.addElement(new int[] {0, 1}, new double[3]))
        .withMessageContaining("needs 4 entries, but it has 3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.addElement(new int[] {0, 3}, new double[4]))
        .withMessageContaining("unknown 3 is outside");
    assertThat(builder.build().nonzeros()).isZero();
  }

  @Test
  void misuseOfAnAssemblerIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Assembler.of(2, TWO_BARS))
        .withMessageContaining("element 1 has the unknown 2");

    Assembler mesh = Assembler.of(3, TWO_BARS);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> mesh.system(AssemblyTest::fill, new double[2]))
        .withMessageContaining("b has 2 entries");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> mesh.matrix((e, matrix) -> matrix[2] = 1.0 / (e - 1)))
        .withMessageContaining("element 1 holds a NaN or an infinity");
    assertThatIllegalStateException().isThrownBy(() -> mesh.matrix((_, _) -> mesh.close()));

    try (CsrMatrix ones = mesh.matrix((_, matrix) -> Arrays.fill(matrix, 1))) {
      mesh.close();
      assertThat(ones.rowSums()).containsExactly(2, 4, 2);
    }
    assertThatIllegalStateException().isThrownBy(() -> mesh.matrix((_, _) -> {}));
  }

  /** Returns a tridiagonal matrix whose rows were added as diagonal, right, left. */
  private static CsrMatrix chain(int n, double left, double diagonal, double right) {
    CsrMatrix.Builder builder = CsrMatrix.builder(n, n);
    for (int i = 0; i < n; i++) {
      builder.add(i, i, diagonal).add(i, (i + 1) % n, right).add(i, (i + n - 1) % n, left);
    }
    return builder.build();
  }

  private static double[] rowByRow(CsrMatrix a) {
    double[] values = new double[(int) a.nonzeros()];
    for (int row = 0, at = 0; row < a.rows(); row++) {
      at += a.copyRow(row, new int[values.length], values, at);
    }
    return values;
  }

  @Test
  void valuesInTheWrongOrderAreRefused() {
    // The first has a leading diagonal and no symmetry, and the second the reverse.
    for (double[] row : new double[][] {{-1, 4, -2}, {3, 1, 3}}) {
      for (int n : new int[] {5, 200}) {
        try (CsrMatrix a = chain(n, row[0], row[1], row[2]);
            Solver solver = Solver.auto(a);
            DirectSolver factors = DirectSolver.of(a)) {
          double[] values = rowByRow(chain(n, 2 * row[0], 3 * row[1], 2 * row[2]));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> solver.update(values))
              .withMessageContaining("row by row");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> factors.update(values))
              .withMessageContaining("row by row");

          double[] x = new double[n];
          try (CsrMatrix next = a.inRowOrder().withValues(values)) {
            solver.update(next).solve(next.rowSums(), x).orThrow();
            factors.update(next).solve(next.rowSums(), new double[n]).orThrow();
          }
          assertThat(x[0]).isCloseTo(1, within(1e-6));
        }
      }
    }
  }

  @Property(tries = 100, seed = "34")
  void valuesInTheRightOrderAreTakenWhateverTheyDo(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int n = random.nextInt(8, 60);
    double[] stencil = random.doubles(3, -3, 3).toArray();
    stencil[0] = Math.abs(stencil[0]);
    double[] values = new double[3 * n];
    Arrays.setAll(values, k -> seed % 2 == 0 ? stencil[k % 3] : random.nextDouble(-3, 3));
    try (CsrMatrix a = chain(n, -1, 4, -1);
        Solver solver = Solver.auto(a)) {
      CsrMatrix taken = solver.update(values).operator().asPlan().orElseThrow().matrix();
      assertThat(taken.get(1, 2)).isEqualTo(values[4]);
    }
  }
}
