package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;
import org.sparsetune.internal.face.InverseOperator;

class FusedPreconditionerTest {
  private static final int ROWS = 500;

  private record FusedJacobi(Preconditioner jacobi, Plan plan, boolean isLinear)
      implements Preconditioner {
    @Override
    public void apply(double[] r, double[] z) {
      jacobi.apply(r, z);
    }

    @Override
    public Optional<Fused> fusedWith(LinearOperator operator) {
      return Optional.of(
          (r, z, product) -> {
            apply(r, z);
            plan.multiply(z, product);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void iterationsTakeTheirProductsFromThePreconditioner(boolean isLinear) {
    CsrMatrix.Builder builder = CsrMatrix.builder(ROWS, ROWS).add(0, 0, 2);
    for (int i = 1; i < ROWS; i++) {
      builder.add(i, i, 2.1 + i % 3 * 0.1).add(i, i - 1, -1).add(i - 1, i, -1);
    }
    double[] b = new SplittableRandom(1).doubles(ROWS).toArray();
    try (CsrMatrix a = builder.build();
        Plan plan = Plan.tune(a)) {
      AtomicInteger multiplies = new AtomicInteger();
      LinearOperator counted =
          InverseOperator.inTurn(
              ROWS,
              ROWS,
              (x, y) -> {
                multiplies.incrementAndGet();
                plan.multiply(x, y);
              });
      Preconditioner jacobi = Preconditioner.jacobi(a);
      for (Function<LinearOperator, Solver> method :
          List.<Function<LinearOperator, Solver>>of(Solver::cg, Solver::bicgstab, Solver::gmres)) {
        double[][] x = new double[2][ROWS];
        SolveResult apart = method.apply(counted).preconditioner(jacobi).solve(b, x[0]).orThrow();
        multiplies.set(0);
        SolveResult fused =
            method
                .apply(counted)
                .preconditioner(new FusedJacobi(jacobi, plan, isLinear))
                .solve(b, x[1])
                .orThrow();
        assertThat(x[1]).containsExactly(x[0], within(1e-6));
        assertThat(fused.iterations()).isCloseTo(apart.iterations(), within(2)).isGreaterThan(15);
        assertThat(multiplies.get()).isLessThan(10);
      }
    }
  }
}
