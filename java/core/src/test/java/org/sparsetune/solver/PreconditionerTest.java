package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.Systems.plan;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.Example;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;
import org.sparsetune.solver.Systems.Kind;
import org.sparsetune.solver.Systems.With;

class PreconditionerTest {
  private final Example grid = Example.of(Systems.grid(20, 20, 0.01));
  private final double[] expected = Systems.random(grid.rows(), 1);
  private final double[] b = grid.times(expected);

  @Test
  void incompleteCholeskyShiftsKershawsMatrixAndSaysSo() {
    Plan plan = plan(new double[][] {{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}});
    SolveResult result = Kind.CG.on(plan, With.IC0).solve(new double[] {1, 2, 3, 4}, new double[4]);
    assertThat(result.orThrow().note()).contains("shifted the diagonal");
  }

  @ParameterizedTest
  @EnumSource(names = {"IC0", "ILU0"})
  void incompleteFactorsAreExactWhereThereIsNoFill(With with) {
    Solver solver = Kind.CG.on(Plan.tune(Systems.chain(300)), with);
    assertThat(solver.solve(Systems.random(300, 1), new double[300]).orThrow().iterations())
        .isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"BICGSTAB", "GMRES"})
  void incompleteLuCopesWithMissingAndVanishingPivots(Kind kind) {
    for (double[][] dense :
        List.of(
            new double[][] {{2, 1}, {1, 0}},
            new double[][] {{0, 1}, {1, 0}},
            new double[][] {{1, 1, 0}, {1, 1, 1}, {0, 1, 1}},
            Systems.grid(3, 1, 0),
            Systems.grid(3, 3, 0),
            Systems.grid(50, 1, 0))) {
      Example a = Example.of(dense);
      double[] inRange = a.times(Systems.random(a.cols(), 1));
      double[] x = new double[a.cols()];
      kind.on(Plan.tune(a.matrix()), With.ILU0).solve(inRange, x).orThrow();
      assertThat(a.times(x)).containsExactly(inRange, within(1e-7));
    }
  }

  @ParameterizedTest
  @CsvSource({"GMRES, GMRES", "GMRES, BICGSTAB", "GMRES, CG", "CG, CG", "CG, GMRES"})
  void aFewIterationsOfOneSolverPreconditionAnother(Kind outer, Kind inner) {
    Plan plan = Plan.tune(grid.matrix());
    int alone = outer.on(plan).solve(b, new double[b.length]).iterations();
    Solver five = inner.on(plan).maxIterations(5);
    Preconditioner lambda =
        (r, z) -> {
          Arrays.fill(z, 0);
          five.solve(r, z);
        };
    for (Preconditioner nested : List.of(five.asPreconditioner(), lambda)) {
      double[] x = new double[b.length];
      SolveResult result = outer.on(plan).preconditioner(nested).solve(b, x);
      assertThat(result.orThrow().iterations()).isLessThan(alone / 2);
      assertThat(x).containsExactly(expected, within(1e-4));
    }
  }

  @Test
  void aSolverIsTheOperatorOfItsInverse() {
    LinearOperator inverse = Solver.cg(Plan.tune(grid.matrix())).tolerance(1e-13).asOperator();
    double[] y = new double[b.length];
    Solver.cg(inverse).solve(expected, y).orThrow();
    assertThat(y).containsExactly(b, within(1e-4));
    LinearOperator failing = Solver.cg(Plan.tune(grid.matrix())).maxIterations(1).asOperator();
    assertThatThrownBy(() -> failing.multiply(b, y)).hasMessageContaining("ITERATION_LIMIT");
  }

  @Test
  void operatorsAndPreconditionersStandInForEachOther() {
    Plan plan = Plan.tune(grid.matrix());
    LinearOperator factors = Preconditioner.ic0(grid.matrix()).asOperator(grid.rows());
    double[] direct = new double[b.length];
    double[] wrapped = new double[b.length];
    Kind.CG.on(plan, With.IC0).solve(b, direct).orThrow();
    Solver.cg(plan).preconditioner(Preconditioner.of(factors)).solve(b, wrapped).orThrow();
    assertThat(wrapped).containsExactly(direct, within(1e-9));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Preconditioner.of(plan(new double[] {3, 4})))
        .withMessageContaining("1 x 2");
  }

  @Test
  void aSolverCannotPreconditionItself() {
    Solver solver = Solver.gmres(Plan.tune(grid.matrix()));
    solver.preconditioner(solver.asPreconditioner());
    assertThatIllegalStateException()
        .isThrownBy(() -> solver.solve(b, new double[b.length]))
        .withMessageContaining("needs another solver");
  }

  @Test
  void anInnerSolversFailedPreconditionerEndsTheOuterSolve() {
    Plan swap = plan(new double[][] {{0, 1}, {1, 0}});
    Preconditioner inner = Kind.GMRES.on(swap, With.JACOBI).asPreconditioner();
    SolveResult result =
        Solver.gmres(swap).preconditioner(inner).solve(new double[] {1, 2}, new double[2]);
    assertThat(result.outcome()).isEqualTo(Outcome.ZERO_PIVOT);
    assertThat(result.note()).contains("row 0");
  }
}
