package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.Meshes.assertSolves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.Options;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.FactorEstimate;

class AutomaticTest {
  private static List<String> attempts(Solver solver) {
    return solver.explanation().attempts().stream().map(SolverExplanation.Attempt::name).toList();
  }

  private static CsrMatrix shifted(CsrMatrix a, double shift) {
    CsrMatrix.Builder identity = CsrMatrix.builder(a.rows(), a.rows());
    IntStream.range(0, a.rows()).forEach(i -> identity.add(i, i, 1));
    return a.plus(shift, identity.build());
  }

  static Stream<Arguments> choices() {
    CsrMatrix poisson = Meshes.poisson(50);
    double[] held = IntStream.range(0, 2500).mapToDouble(i -> i % 50 == 0 ? 0 : 1e11).toArray();
    return Stream.of(
        Arguments.of(poisson, "cg with amg"),
        Arguments.of(poisson.scaled(-1), "cg with amg"),
        Arguments.of(shifted(poisson, 5), "cg with jacobi"),
        Arguments.of(shifted(poisson.scaled(held, null), 1), "bicgstab with amg"),
        Arguments.of(Meshes.convection(50, 0.01), "bicgstab with amg"),
        Arguments.of(Example.of(new double[][] {{2, 1}, {1, 0}}).matrix(), "direct"),
        Arguments.of(
            poisson.submatrix(IntStream.range(0, 99).toArray(), new int[] {0, 1, 2}), "lsqr"));
  }

  @ParameterizedTest
  @MethodSource("choices")
  void theFirstChoiceSuitsTheMatrix(CsrMatrix a, String choice) {
    try (Solver solver = Solver.auto(a)) {
      assertSolves(solver, a);
      assertThat(attempts(solver)).containsExactly(choice);
    }
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void strongConvectionIsSolvedInAnyNumberingOnAnyBackEnd(Backend backend) {
    CsrMatrix a = Meshes.shuffled(Meshes.convection(150, 30), 1);
    assertThat(assertSolves(Solver.auto(a, Options.defaults().backend(backend)), a)).isLessThan(40);
  }

  @Test
  void anIndefiniteMatrixFallsBackAndTheNextSolveStartsThere() {
    CsrMatrix a =
        Meshes.poisson(60).plus(-3.5, CsrMatrix.builder(3600, 3600).add(210, 210, 1).build());
    Solver solver = Solver.auto(a);
    List<Integer> heard = new ArrayList<>();
    int iterations = assertSolves(solver.listener((i, _) -> heard.add(i)), a);
    assertThat(heard).isEqualTo(IntStream.rangeClosed(1, iterations).boxed().toList());
    List<String> first = attempts(solver);
    assertThat(first).hasSizeGreaterThan(1).startsWith("cg with amg");
    assertThat(solver.explanation().attempts().getFirst().result().converged()).isFalse();
    assertSolves(solver, a);
    assertThat(attempts(solver)).containsExactly(first.getLast());
  }

  @Test
  void aSystemWithNoSolutionClaimsNoneAndKeepsToTheLimit() {
    CsrMatrix a = Meshes.grid(60, 0, (_, _) -> 1);
    double[] b = new double[a.rows()];
    b[0] = 1;
    double[] x = new double[a.rows()];
    Solver solver = Solver.auto(a);
    SolveResult result = solver.solve(b, x);
    assertThat(result.outcome()).isEqualTo(Outcome.SINGULAR);
    assertThat(attempts(solver)).hasSizeLessThanOrEqualTo(2);
    double[] r = Meshes.times(a, x);
    r[0]--;
    assertThat(Math.sqrt(Passes.dot(r, r, 0, r.length)))
        .isCloseTo(result.residual(), within(1e-6))
        .isLessThan(1);
    assertThat(Solver.auto(a).maxIterations(5).solve(b, new double[b.length]).iterations())
        .isEqualTo(5);
    assertThat(Solver.auto(a).listener((i, _) -> i < 2).solve(b, x).outcome())
        .isEqualTo(Outcome.CANCELLED);
  }

  @Test
  void newValuesOfAnyKindAreSolvedInAboutAsManyIterationsAsAfresh() {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix first = Meshes.poisson(100).inRowOrder();
    Solver solver = Solver.auto(first);
    assertSolves(solver, first);
    for (CsrMatrix next :
        List.of(
            first.scaled(1e9),
            Meshes.grid(100, 1, (_, _) -> random.nextDouble(1, 1.5)),
            shifted(first, 0.1),
            first,
            Meshes.grid(100, 1, (i, j) -> j == i + 1 ? 1e-3 : 2),
            Meshes.convection(100, 3),
            first.scaled(-1))) {
      int afresh = assertSolves(Solver.auto(next), next);
      assertThat(assertSolves(solver.update(Meshes.values(next)), next))
          .as(solver.explain())
          .isLessThan(2 * afresh + 10);
    }
  }

  @Test
  void solvingAgainGivesTheSameBitsThoughTheMatrixIsClosed() {
    CsrMatrix a = Meshes.shuffled(Meshes.poisson(150), 1);
    double[] b = Systems.random(a.rows(), 1);
    double[][] x = new double[3][a.rows()];
    try (Solver other = Solver.auto(a)) {
      other.solve(b, x[0]).orThrow();
    }

    try (Solver solver = Solver.auto(a)) {
      a.close();
      solver.solve(b, x[1]);
      solver.solve(b, x[2]);
    }
    assertThat(x[0]).isEqualTo(x[1]).isEqualTo(x[2]);
  }

  /** Returns a random matrix, which no iteration solves and which fills its factors completely. */
  private static CsrMatrix scattered(int rows) {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    for (int k = 0; k < 6 * rows; k++) {
      builder.add(
          k / 6, k % 6 == 0 ? (k / 6 + 1) % rows : random.nextInt(rows), random.nextGaussian());
    }
    return builder.build();
  }

  @Test
  void anInterruptDuringAFactorisationEndsTheSolveWithAFiniteX() throws InterruptedException {
    double[] x = new double[12_000];
    SolveResult[] result = new SolveResult[1];
    try (Solver solver = Solver.auto(scattered(12_000))) {
      Thread caller =
          Thread.ofPlatform().start(() -> result[0] = solver.solve(Systems.random(12_000, 1), x));
      while (caller.isAlive()
          && Arrays.stream(caller.getStackTrace())
              .noneMatch(frame -> frame.getClassName().endsWith("DirectSystem"))) {
        Thread.sleep(1);
      }
      caller.interrupt();
      caller.join();
    }
    assertThat(result[0].outcome()).isEqualTo(Outcome.INTERRUPTED);
    assertThat(result[0].note()).doesNotContain("heap");
    assertThat(result[0].residual()).isLessThanOrEqualTo(1);
    assertThat(Arrays.stream(x)).allMatch(Double::isFinite);
  }

  @Test
  void aSlowIterationGivesWayToFactors() {
    CsrMatrix a = Meshes.poisson(150);
    double[] misleading = new SplittableRandom(1).doubles(a.rows(), 0.1, 1).toArray();
    Solver solver = Solver.auto(a).nearNullSpace(NearNullSpace.of(1, misleading));
    assertThat(assertSolves(solver, a)).isLessThan(30);
    assertThat(attempts(solver)).startsWith("cg with amg").endsWith("direct");
    assertThat(solver.explain()).contains("it chose complete factors, because");
  }

  @Test
  void manySolvesWithOneMatrixGetFactors() {
    CsrMatrix a = Meshes.poisson(150);
    Solver solver = Solver.auto(a);
    List<String> choices = new ArrayList<>();
    for (int solve = 0; solve < 20; solve++) {
      assertSolves(solver, a);
      choices.addAll(attempts(solver));
    }
    assertThat(choices).hasSize(20).startsWith("cg with amg", "cg with amg").endsWith("direct");
    Solver told = Solver.auto(a).expectedSolves(100);
    assertSolves(told, a);
    assertThat(attempts(told)).containsExactly("direct");
  }

  @Test
  void oneIndefiniteMatrixDoesNotSendLaterOnesToTheFactors() {
    CsrMatrix definite = Meshes.poisson(100);
    CsrMatrix indefinite = shifted(definite, -0.5);
    Solver solver = Solver.auto(definite);
    assertSolves(solver, definite);
    assertSolves(solver.update(indefinite), indefinite);
    assertThat(attempts(solver)).endsWith("direct");
    assertSolves(solver.update(definite), definite);
    assertThat(attempts(solver)).containsExactly("cg with amg");
  }

  @Test
  void factorsFollowSmallAndLargeChangesOfTheValues() {
    CsrMatrix first = shifted(Meshes.cube(14, 14, 14), -1.1);
    Solver solver = Solver.auto(first);
    for (double shift : new double[] {0, 1e-5, 2e-5, 0.3, 0.30001, -0.4}) {
      CsrMatrix next = shifted(first, shift);
      assertSolves(solver.update(next), next);
      assertThat(attempts(solver)).endsWith("direct");
    }
  }

  @Test
  void factorsNeedNoPlanAndTakeManyLoadsTogether() {
    CsrMatrix a = shifted(Meshes.poisson(40), -1.1);
    double[][] expected = new double[20][];
    Arrays.setAll(expected, k -> k == 3 ? new double[1600] : Systems.random(1600, k));
    double[][] x = new double[20][1600];
    try (Solver solver = Solver.auto(a.scaled(2)).update(a)) {
      solver
          .solve(Arrays.stream(expected).map(e -> Meshes.times(a, e)).toArray(double[][]::new), x)
          .forEach(SolveResult::orThrow);
      assertThat(Insides.of(solver.operator().asPlan().orElseThrow()).awaitsTuning()).isTrue();
      double[] y = new double[1600];
      solver.operator().multiply(x[0], y);
      assertThat(Meshes.distance(y, Meshes.times(a, x[0]))).isLessThan(1e-12);
    }
    for (int k = 0; k < x.length; k++) {
      assertThat(Meshes.distance(x[k], expected[k])).isLessThan(1e-8);
    }
  }

  @Test
  void aMildlyIndefiniteMatrixInSpaceGetsMinres() {
    CsrMatrix.Builder swap = CsrMatrix.builder(64_000, 64_000);
    for (int i = 0; i < 64_000; i += 1000) {
      swap.add(i, i + 1, 40).add(i + 1, i, 40);
    }
    CsrMatrix a = shifted(Meshes.cube(40, 40, 40), 1).plus(1, swap.build());
    Solver solver = Solver.auto(a);
    assertSolves(solver, a);
    assertThat(attempts(solver)).endsWith("minres with jacobi");
  }

  @Test
  void theEstimateOfTheFactorsIsNearTheirTrueSize() {
    CsrMatrix solid = new Bricks(22, 15, 0.3, (_, _, _) -> 1).matrix;
    for (CsrMatrix a :
        List.of(Meshes.cube(30, 30, 30), Meshes.shuffled(Meshes.cube(20, 25, 60), 1), solid)) {
      try (Csr stored = Insides.borrow(a);
          DirectSolver direct = DirectSolver.of(a)) {
        assertThat(
                FactorEstimate.of(stored, 1, Double.POSITIVE_INFINITY).flops()
                    / direct.explanation().flops())
            .isBetween(0.5, 2.0);
      }
    }
  }

  @Test
  void largeFactorsStartInFloatsServeNewValuesAndTurnToDoublesForManySolves() {
    CsrMatrix a = scattered(8000);
    try (Solver solver = Solver.auto(a)) {
      assertSolves(solver, a);
      assertThat(attempts(solver)).endsWith("gmres with lu");
      assertThat(solver.explain()).contains("floats");
      CsrMatrix next = a.scaled(1.03);
      assertThat(assertSolves(solver.update(next), next)).isLessThan(8);
      assertThat(attempts(solver)).containsExactly("gmres with lu");
      assertSolves(solver.expectedSolves(100), next);
      assertThat(attempts(solver)).containsExactly("direct");
    }
  }

  @Test
  void wrongSettingsAreRefusedAtOnce() {
    CsrMatrix a = Meshes.poisson(4);
    Solver solver = Solver.auto(a);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.coordinates(3, new double[15]))
        .withMessageContaining("5 nodes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.coordinates(2, new double[] {0, Double.NaN}))
        .withMessageContaining("entry 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.nearNullSpace(NearNullSpace.of(1, new double[3])))
        .withMessageContaining("16 rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.preconditioner(Preconditioner.jacobi(a)));
    assertSolves(solver.coordinates(2, new double[16]), a);
  }
}
