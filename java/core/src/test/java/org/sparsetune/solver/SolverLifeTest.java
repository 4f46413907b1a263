package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Plan;
import org.sparsetune.solver.Systems.Counting;
import org.sparsetune.solver.Systems.Kind;
import org.sparsetune.solver.Systems.With;

/** New values, new operators and closing. */
class SolverLifeTest {
  private final Example first = Example.of(Systems.grid(8, 8, 1));
  private final double[] expected = Systems.random(64, 1);
  private final double[] b = first.times(expected);

  @Property(seed = "1")
  void newValuesSolveAsANewSolverWould(@ForAll Kind kind, @ForAll With with) {
    try (Plan plan = Plan.tune(first.matrix());
        Solver solver = kind.on(plan, with)) {
      solver.solve(b, new double[64]).orThrow();
      for (double penalty : new double[] {3, 1e20, 0}) {
        double[][] dense = Systems.grid(8, 8, 0.1);
        dense[5][5] += penalty;
        Example next = Example.of(dense);
        double[] x = new double[64];
        SolveResult updated = solver.update(next.values()).solve(next.times(expected), x);
        SolveResult fresh =
            kind.on(Plan.tune(next.matrix()), with).solve(next.times(expected), new double[64]);
        assertThat(updated.orThrow().iterations()).isCloseTo(fresh.iterations(), within(2));
        assertThat(x).containsExactly(expected, within(1e-5));
      }
    }
  }

  @Test
  void newValuesComeInTheOrderOfAssembly() {
    CsrMatrix matrix = CsrMatrix.builder(2, 2).add(1, 1, 1).add(0, 0, 1).add(1, 1, 1).build();
    Solver solver = Kind.CG.on(Plan.tune(matrix), With.JACOBI).update(new double[] {1, 2, 4});
    assertThatIllegalArgumentException().isThrownBy(() -> solver.update(new double[2]));
    double[] x = new double[2];
    assertThat(solver.solve(new double[] {2, 10}, x).iterations()).isOne();
    assertThat(x).containsExactly(new double[] {1, 2}, within(1e-14));
  }

  @Test
  void aMatrixOnTheSamePatternUpdatesInAnyOrderOfAssembly() {
    CsrMatrix matrix = CsrMatrix.builder(2, 2).add(1, 1, 1).add(0, 0, 1).add(1, 1, 1).build();
    CsrMatrix next = CsrMatrix.builder(2, 2).add(0, 0, 2).add(1, 1, 5).build();
    for (Solver solver : List.of(Solver.auto(matrix), Kind.CG.on(Plan.tune(matrix), With.IC0))) {
      double[] x = new double[2];
      solver.solve(new double[] {2, 10}, x).orThrow();
      solver.update(next).solve(new double[] {2, 10}, x).orThrow();
      assertThat(x).containsExactly(new double[] {1, 2}, within(1e-12));
      solver.update(new double[] {1, 4, 1}).solve(new double[] {2, 10}, x).orThrow();
      assertThat(x).containsExactly(new double[] {0.5, 5}, within(1e-12));
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> solver.update(CsrMatrix.builder(2, 2).add(0, 0, 1).add(1, 0, 1).build()))
          .withMessageContaining("row 1 stores other columns");
    }
  }

  @Test
  void newValuesMendAPreconditionerThatCouldNotBeBuilt() {
    Plan plan = Plan.tune(CsrMatrix.builder(1, 1).add(0, 0, 0).build());
    Solver solver = Kind.GMRES.on(plan, With.JACOBI);
    double[] x = new double[1];
    assertThat(solver.solve(new double[] {6}, x).outcome()).isEqualTo(Outcome.ZERO_PIVOT);
    solver.update(new double[] {2}).solve(new double[] {6}, x).orThrow();
    assertThat(x).containsExactly(3);
  }

  @Test
  void anotherOperatorMeetsTheSameWorkVectors() {
    List<double[]> seen = new ArrayList<>();
    Solver solver =
        Solver.cg(Plan.tune(first.matrix()))
            .preconditioner(
                (r, z) -> {
                  seen.add(z);
                  System.arraycopy(r, 0, z, 0, r.length);
                });
    solver.solve(b, new double[64]).orThrow();
    Example doubled = first.map(entry -> 2 * entry);
    solver.update(doubled.values()).solve(b, new double[64]).orThrow();
    double[] x = new double[64];
    solver.operator(new Counting(doubled)).solve(doubled.times(expected), x).orThrow();
    assertThat(x).containsExactly(expected, within(1e-6));
    assertThat(seen).allSatisfy(z -> assertThat(z).isSameAs(seen.getFirst()));
    assertThatThrownBy(() -> solver.update(doubled.values()))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("new operator");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.operator(Systems.plan(new double[] {1})))
        .withMessageContaining("1 x 1");
  }

  @Test
  void closingLeavesTheCallersPlanAsItWas() {
    Plan plan = Plan.tune(first.matrix());
    Solver solver = Solver.cg(plan).update(first.map(entry -> 2 * entry).values());
    solver.close();
    solver.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> solver.solve(b, new double[64]))
        .withMessage("the solver is closed");
    double[] y = new double[64];
    plan.multiply(expected, y);
    first.assertRounded(expected, y);
  }
}
