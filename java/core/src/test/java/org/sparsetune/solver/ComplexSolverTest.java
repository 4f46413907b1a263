package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.ComplexPlan;
import org.sparsetune.CsrMatrix;
import org.sparsetune.DenseComplex;
import org.sparsetune.DenseComplex.Kind;
import org.sparsetune.Options;
import org.sparsetune.internal.format.renumbered.RenumberedFormat;
import org.sparsetune.internal.format.symmetric.MirroredRowFormat;
import org.sparsetune.internal.tune.SavedRecipe;

class ComplexSolverTest {
  private static final List<Function<ComplexPlan, Solver>> FOR_ANY =
      List.of(Solver::gmres, plan -> Solver.gmres(plan, 5), Solver::bicgstab);

  /** Returns a matrix whose diagonal outweighs the rest, and is real only if it must be. */
  private static DenseComplex dominant(int rows, Kind kind, Random random) {
    DenseComplex a = DenseComplex.random(rows, rows, 4.0 / rows, kind, random);
    for (int i = 0; i < rows; i++) {
      double size = 1;
      for (int j = 0; j < rows; j++) {
        size += Math.hypot(a.re()[i][j], a.im()[i][j]);
      }
      double angle = kind == Kind.HERMITIAN ? 0 : random.nextDouble(1);
      a.re()[i][i] = size * Math.cos(angle);
      a.im()[i][i] = size * Math.sin(angle);
    }
    return a;
  }

  private static SolveResult assertSolves(Solver solver, double[] b, double[] expected) {
    double[] x = new double[expected.length];
    SolveResult result = solver.tolerance(1e-11).solve(b, x).orThrow();
    double error =
        IntStream.range(0, x.length).mapToDouble(i -> Math.abs(x[i] - expected[i])).max().orElse(0);
    assertThat(error).as(solver.explain()).isLessThan(1e-7);
    return result;
  }

  @Property(tries = 30, seed = "1")
  void eachMethodAgreesWithDenseMatrices(@ForAll Kind kind, @ForAll long seed) {
    Random random = new Random(seed);
    DenseComplex a = dominant(1 + random.nextInt(70), kind, random);
    // Rows of other sizes make the methods weigh them.
    for (int i = 0; kind == Kind.GENERAL && i < a.rows(); i++) {
      double factor = Math.pow(10, random.nextInt(5));
      double[] re = a.re()[i];
      double[] im = a.im()[i];
      Arrays.setAll(re, j -> factor * re[j]);
      Arrays.setAll(im, j -> factor * im[j]);
    }
    double[] expected = random.doubles(2L * a.rows()).toArray();
    double[] b = a.times(expected);
    ComplexMatrix matrix = a.sparse();
    try (ComplexPlan plan = ComplexPlan.tune(matrix)) {
      for (Function<ComplexPlan, Solver> method :
          kind == Kind.HERMITIAN
              ? List.<Function<ComplexPlan, Solver>>of(Solver::cg, Solver::minres)
              : FOR_ANY) {
        assertSolves(method.apply(plan), b, expected);
        assertSolves(method.apply(plan).preconditioner(Preconditioner.jacobi(matrix)), b, expected);
        assertSolves(method.apply(plan).preconditioner(Preconditioner.ilu0(matrix)), b, expected);
      }
    }
    assertSolves(Solver.auto(matrix), b, expected);
  }

  /** With real coefficients, the conjugates of the eigenvalues would count too, which makes ten. */
  @Test
  void fiveEigenvaluesTakeAboutFiveIterations() {
    int rows = 1500;
    int[] index = IntStream.range(0, rows).toArray();
    double[] values = new double[2 * rows];
    double[][] eigenvalues = {{1, 2}, {-2, 1}, {0, -3}, {2, 0.5}, {-1, -1.5}};
    Arrays.setAll(values, k -> eigenvalues[k / 2 % 5][k % 2]);
    ComplexPlan plan = ComplexPlan.tune(ComplexMatrix.ofTriplets(rows, rows, index, index, values));
    double[] expected = new Random(2).doubles(2L * rows).toArray();
    double[] b = new double[2 * rows];
    plan.multiply(expected, b);
    assertThat(assertSolves(Solver.gmres(plan), b, expected).iterations()).isLessThan(7);
    assertThat(assertSolves(Solver.bicgstab(plan), b, expected).iterations()).isLessThan(7);
  }

  /** Returns the Laplacian of a cube with no ground, whose nodes come in a random order. */
  private static CsrMatrix network(int side) {
    List<Integer> name =
        IntStream.range(0, side * side * side).boxed().collect(Collectors.toList());
    Collections.shuffle(name, new Random(3));
    CsrMatrix.Builder builder = CsrMatrix.builder(name.size(), name.size());
    for (int node = 0; node < name.size(); node++) {
      for (int step = 1; step < name.size(); step *= side) {
        if (node / step % side > 0) {
          builder.addElement(
              new int[] {name.get(node), name.get(node - step)}, new double[] {1, -1, -1, 1});
        }
      }
    }
    return builder.build();
  }

  private static ComplexMatrix shifted(CsrMatrix k, double re, double im) {
    CsrMatrix.Builder identity = CsrMatrix.builder(k.rows(), k.rows());
    IntStream.range(0, k.rows()).forEach(i -> identity.add(i, i, 1));
    return ComplexMatrix.of(k).plus(re, im, identity.build());
  }

  private static SolveResult assertSolves(Solver solver, ComplexMatrix a) {
    double[] expected = new Random(4).doubles(2L * a.rows()).toArray();
    double[] b = new double[expected.length];
    try (ComplexPlan plan = ComplexPlan.tune(a)) {
      plan.multiply(expected, b);
    }
    return assertSolves(solver, b, expected);
  }

  @Test
  void aSweepKeepsItsFactorsAndItsPreconditioner() {
    CsrMatrix k = network(8);
    ComplexMatrix first = shifted(k, -0.5, 0.05);
    try (Solver auto = Solver.auto(first);
        Solver gmres =
            Solver.gmres(ComplexPlan.tune(first)).preconditioner(Preconditioner.jacobi(first))) {
      for (double omega = 1; omega < 4; omega++) {
        ComplexMatrix a = shifted(k, -omega * omega, 0.1 * omega);
        assertSolves(auto.update(a), a);
        assertThat(auto.explain()).contains("complex, and not Hermitian", "complete factors");
      }
      // This diagonal is all that counts, and the first one's inverse would not do.
      ComplexMatrix far = shifted(k, 0, 1e9);
      assertThat(assertSolves(gmres.update(far), far).iterations()).isLessThan(3);
    }
  }

  @Test
  void aLargeSystemIsIteratedOnInAnyNumbering() {
    ComplexMatrix a = shifted(network(34), 0.3, 0.5);
    try (Solver auto = Solver.auto(a)) {
      assertThat(assertSolves(auto, a).iterations()).isLessThan(25);
      assertThat(auto.explain()).contains("chose to iterate", "bicgstab with amg");
    }
    // Multigrid must not depend on the phase of the whole matrix, nor need a real part.
    ComplexMatrix turned = ComplexMatrix.of(a.real()).scaled(0, -1);
    try (Solver auto = Solver.auto(turned)) {
      assertThat(assertSolves(auto, turned).iterations()).isLessThan(25);
      assertThat(auto.explain()).contains("chose to iterate");
    }
    String renumbered = SavedRecipe.write(new RenumberedFormat(MirroredRowFormat.MIRRORED_ROWS));
    try (ComplexPlan plan = ComplexPlan.tune(a, Options.defaults().recipe(renumbered))) {
      assertThat(plan.explain()).contains("renumbered");
      assertSolves(Solver.bicgstab(plan).preconditioner(Preconditioner.jacobi(a)), a);
    }
  }

  @Test
  void aFloatingNetworkIsSingularAndNamesItsOwnUnknowns() {
    ComplexMatrix a = ComplexMatrix.of(network(2));
    double[] b = new double[16];
    b[1] = 1;
    for (Solver solver : List.of(Solver.auto(a), Solver.cg(ComplexPlan.tune(a)))) {
      SolveResult result = solver.solve(b, new double[16]);
      assertThat(result.outcome()).isEqualTo(Outcome.SINGULAR);
      assertThat(result.note())
          .containsPattern("\\b[0-7]\\b")
          .doesNotContainPattern("\\b([89]|1\\d)\\b");
    }
  }

  @Test
  void aTallMatrixGetsTheFitWhoseResidualTheAdjointAnnuls() {
    Random random = new Random(5);
    DenseComplex a = DenseComplex.random(40, 9, 0.6, Kind.GENERAL, random);
    double[] b = random.doubles(80).toArray();
    for (Solver solver :
        List.of(Solver.auto(a.sparse()), Solver.lsqr(ComplexPlan.tune(a.sparse())))) {
      double[] x = new double[18];
      solver.tolerance(1e-12).solve(b, x).orThrow();
      assertThat(a.transposed(-1).times(a.times(x)))
          .containsExactly(a.transposed(-1).times(b), within(1e-9));
    }
  }

  @Test
  void mistakesAreNamed() {
    CsrMatrix k = network(4);
    ComplexMatrix a = shifted(k, -2, 3);
    double[] b = new Random(6).doubles(128).toArray();
    assertThat(Solver.cg(ComplexPlan.tune(a)).solve(b, new double[128]).note())
        .contains("not Hermitian");
    assertThatThrownBy(() -> Solver.auto(a).solve(new double[64], new double[64]))
        .hasMessageContaining("64 x 64, and needs a real and an imaginary part for each row");
    assertThatThrownBy(() -> Solver.auto(a).update(k)).hasMessageContaining("ComplexMatrix.of");
    assertThatThrownBy(() -> Solver.auto(k).update(a)).hasMessageContaining("the solver is real");
  }
}
