package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** A mesh large enough for any machine's plan to renumber it. */
class RenumberedPlanTest {
  private static final int SIDE = 100;
  private static final int ROWS = SIDE * SIDE * SIDE;
  private static final Options MANY_CALLS = Options.defaults().expectedCalls(50_000);
  private static final CsrMatrix MESH = shuffledMesh();
  private static final double[] X = Examples.wholeVector(ROWS, 1);
  private static final double[] Y = textbook(MESH, X);

  private static CsrMatrix shuffledMesh() {
    List<Integer> names = new ArrayList<>(IntStream.range(0, ROWS).boxed().toList());
    Random random = new Random(1);
    Collections.shuffle(names, random);
    int[] name = names.stream().mapToInt(Integer::intValue).toArray();
    CsrMatrix.Builder builder = CsrMatrix.builder(ROWS, ROWS);
    for (int i = 0; i < ROWS; i++) {
      builder.add(name[i], name[i], 4000 + i % 1000);
      for (int step :
          new int[] {1, SIDE, SIDE + 1, SIDE * SIDE, SIDE * SIDE + 1, SIDE * SIDE + SIDE}) {
        if (i >= step) {
          double value = -random.nextInt(1, 300);
          builder.add(name[i], name[i - step], value).add(name[i - step], name[i], value);
        }
      }
    }
    return builder.finish(2);
  }

  private static double[] textbook(CsrMatrix matrix, double[] x) {
    double[] y = new double[ROWS];
    int[] columns = new int[13];
    double[] values = new double[13];
    for (int row = 0; row < ROWS; row++) {
      for (int k = matrix.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
        y[row] += values[k] * x[columns[k]];
      }
    }
    return y;
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "SCALAR"})
  void bothNumberingsGiveTheProduct(Backend backend) {
    try (Plan plan = Plan.tune(MESH, MANY_CALLS.backend(backend))) {
      assertThat(plan.explain()).contains("renumbered");
      RenumberedPlan own = plan.renumbered();
      double[] x = new double[ROWS];
      double[] y = new double[ROWS];
      own.toPlan(X, x);
      double dot = own.multiplyDot(x, y);
      try (CsrMatrix permuted = MESH.permuted(own.order())) {
        assertThat(y).isEqualTo(textbook(permuted, x));
      }
      own.fromPlan(y, x);
      assertThat(x).isEqualTo(Y);
      assertThat(plan.multiplyDot(X, y)).isEqualTo(dot);
      assertThat(y).isEqualTo(Y);
    }
  }

  @Test
  void solversAnswerInTheCallersNumberingWithAnyPreconditioner() {
    double[] diagonal = MESH.diagonal();
    Preconditioner own = (r, z) -> IntStream.range(0, ROWS).forEach(i -> z[i] = r[i] / diagonal[i]);
    try (Plan plan = Plan.tune(MESH, MANY_CALLS);
        Solver solver = Solver.cg(plan)) {
      List<Integer> iterations = new ArrayList<>();
      for (Preconditioner each : List.of(Preconditioner.jacobi(MESH), own)) {
        double[] x = new double[ROWS];
        iterations.add(solver.preconditioner(each).solve(Y, x).orThrow().iterations());
        assertThat(
                IntStream.range(0, ROWS)
                    .mapToDouble(i -> Math.abs(x[i] - X[i]))
                    .max()
                    .orElseThrow())
            .isCloseTo(0, within(1e-5));
      }
      assertThat(iterations.getFirst()).isEqualTo(iterations.getLast());
    }
  }

  @Test
  void aReproduciblePlanShowsNoNumberingOfItsOwn() {
    try (Plan plan = Plan.tune(MESH, MANY_CALLS.reproducible(true))) {
      assertThat(plan.renumbered().isIdentity()).isTrue();
    }
  }

  @Test
  void aPlanThatKeepsTheNumberingOnlyCopies() {
    Plan plan = Plan.tune(CsrMatrix.builder(2, 3).add(0, 2, 5).build());
    RenumberedPlan own = plan.renumbered();
    double[] x = new double[3];
    double[] y = new double[2];
    own.toPlan(new double[] {1, 2, 3}, x);
    own.multiply(x, y);
    assertThat(y).containsExactly(15, 0);
    assertThatIllegalArgumentException().isThrownBy(() -> own.toPlan(x, y));
    assertThatIllegalArgumentException().isThrownBy(() -> own.fromPlan(x, x));
    plan.close();
    assertThatIllegalStateException().isThrownBy(() -> own.multiply(x, y));
  }
}
