package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/** The settings, the errors and the promises of both solvers. */
class EigensolverTest {
  private static final CsrMatrix GRID = Spectra.grids(1, 40, 0).plus(0.01, Spectra.identity(1600));

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
  }

  private static CsrMatrix gridWith(int row, int column, double change) {
    return GRID.plus(1, CsrMatrix.builder(1600, 1600).add(row, column, change).build());
  }

  @Test
  void namesTheEntryThatIsNotSymmetricOrNotFinite() {
    CsrMatrix skew = Spectra.of(new double[] {3, 1}, new double[] {2, 3});
    assertRefused(
        () -> Eigensolver.of(skew).smallest(1),
        "the matrix is not symmetric",
        "row 0 and column 1");
    assertRefused(
        () -> Eigensolver.of(Spectra.identity(2)).mass(skew).largest(1),
        "the mass is not symmetric");
    assertRefused(() -> Eigensolver.of(new Spectra.Hidden(skew)).largest(1), "not symmetric");
    CsrMatrix hiddenByAPenalty = gridWith(700, 701, 1e-4).plus(1, gridWith(0, 0, 1e30));
    assertRefused(() -> Eigensolver.of(hiddenByAPenalty).smallest(1), "row 700 and column 701");

    for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
      CsrMatrix a = gridWith(1234, 1234, bad);
      assertRefused(() -> Eigensolver.of(a).largest(3), "the matrix", "row 1234", "" + bad);
      assertRefused(() -> Eigensolver.of(GRID).mass(a).smallest(3), "the mass", "row 1234");
      assertRefused(() -> Eigensolver.of(new Spectra.Hidden(a)).smallest(3), "row 1234");
      assertRefused(() -> TruncatedSvd.of(a).largest(3), "row 1234");
    }
  }

  @Test
  void refusesAMassThatIsNotPositiveDefinite() {
    String cause = "the mass is not positive definite";
    Eigensolver small = Eigensolver.of(Spectra.identity(2));
    CsrMatrix indefinite = Spectra.of(new double[] {1, 2}, new double[] {2, 1});
    assertRefused(() -> small.mass(indefinite).smallest(1), cause, "row 0 and column 1");
    assertRefused(() -> small.mass(new Spectra.Hidden(indefinite)).smallest(1), cause);
    assertRefused(
        () -> small.mass(Spectra.diagonal(1, -1)).smallest(1), cause, "row 1", "buckling");
    CsrMatrix hollow = Spectra.of(new double[] {1, 1}, new double[] {1, 0});
    assertRefused(() -> small.mass(hollow).smallest(1), cause, "row 1");
    CsrMatrix slightly = GRID.plus(-0.1, Spectra.identity(1600));
    assertRefused(() -> Eigensolver.of(GRID).mass(slightly).smallest(1), cause);
  }

  @Test
  void refusesBadArguments() {
    Eigensolver solver = Eigensolver.of(GRID);
    assertRefused(() -> Eigensolver.of(Spectra.random(3, 4, 1, 0)), "3 x 4");
    assertRefused(() -> solver.smallest(1601), "1601", "1600");
    assertRefused(() -> solver.largest(-1), "-1");
    assertRefused(() -> solver.mass(Spectra.identity(3)), "3 x 3");
    assertRefused(() -> solver.tolerance(Double.NaN), "tolerance");
    assertRefused(() -> solver.maxIterations(-1), "limit");
    assertRefused(() -> solver.start(new double[3]), "3 entries");
    assertRefused(() -> solver.coordinates(3, new double[21]), "7 nodes");
    assertRefused(() -> solver.preconditioner(Preconditioner.jacobi(Spectra.diagonal(0))), "row 0");
    assertRefused(
        () -> solver.preconditioner((_, z) -> Arrays.fill(z, Double.NaN)).smallest(1),
        "not finite");
    assertRefused(() -> TruncatedSvd.of(Spectra.random(3, 4, 1, 0)).largest(4), "3 x 4");
    var wrong =
        new Spectra.Hidden(Spectra.random(50, 50, 3, 0)) {
          @Override
          public void multiplyTransposed(double[] x, double[] y) {
            multiply(x, y);
          }
        };
    assertRefused(() -> TruncatedSvd.of(wrong).largest(2), "not the transpose");
  }

  @Test
  void aSearchThatStopsEarlySaysWhy() {
    for (Function<Eigensolver, Eigenpairs> end :
        List.<Function<Eigensolver, Eigenpairs>>of(s -> s.smallest(3), s -> s.largest(3))) {
      Eigenpairs limited = end.apply(Eigensolver.of(GRID).maxIterations(2));
      assertThat(limited.outcome()).isEqualTo(Outcome.ITERATION_LIMIT);
      assertThat(limited.values()).hasSize(3).isSorted();
      assertThatThrownBy(limited::orThrow)
          .isInstanceOf(ArithmeticException.class)
          .hasMessageContaining("after 2 iterations");

      Eigenpairs cancelled = end.apply(Eigensolver.of(GRID).listener((step, _) -> step < 3));
      assertThat(cancelled.outcome()).isEqualTo(Outcome.CANCELLED);
      assertThat(cancelled.iterations()).isEqualTo(3);

      Thread.currentThread().interrupt();
      Eigenpairs interrupted = end.apply(Eigensolver.of(GRID));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(interrupted.outcome()).isEqualTo(Outcome.INTERRUPTED);
    }
    assertThat(TruncatedSvd.of(GRID).maxIterations(2).largest(3).outcome())
        .isEqualTo(Outcome.ITERATION_LIMIT);
  }

  @Test
  void anInterruptEndsASliceAtAnyStep() {
    for (int last : new int[] {1, 9, 24, 25, 30}) {
      Eigensolver solver =
          Eigensolver.of(GRID)
              .listener(
                  (step, _) -> {
                    if (step == last) {
                      Thread.currentThread().interrupt();
                    }
                    return true;
                  });
      Eigenpairs near = solver.nearest(3, 150);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(near.outcome()).isEqualTo(Outcome.INTERRUPTED);
      assertThat(near.values()).hasSize(150);
      Eigenpairs band = solver.between(1, 3);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(band.outcome()).isEqualTo(Outcome.INTERRUPTED);
      assertThat(band.provedComplete()).isFalse();
    }
  }

  @Test
  void aPreconditionerAndAGuessEachSaveIterations() {
    Spectra.Hidden operator = new Spectra.Hidden(GRID);
    Eigenpairs plain = Eigensolver.of(operator).smallest(4).orThrow();
    assertThat(operator.calls).isLessThan(plain.iterations() + 8);

    Eigenpairs helped =
        Eigensolver.of(operator).preconditioner(Preconditioner.amg(GRID)).smallest(4).orThrow();
    assertThat(helped.values()).containsExactly(plain.values(), within(1e-12));
    assertThat(helped.iterations()).isLessThan(plain.iterations() / 4);

    Eigenpairs automatic = Eigensolver.of(GRID).smallest(4).orThrow();
    assertThat(automatic.provedComplete()).isTrue();
    assertThat(helped.provedComplete()).isFalse();
    assertThat(Eigensolver.of(GRID).start(plain.vectors()).smallest(4).orThrow().iterations())
        .isLessThan(automatic.iterations());
  }

  private static double[][][] vectors(CsrMatrix a, Options options) {
    return new double[][][] {
      Eigensolver.of(a, options).maxIterations(12).smallest(3).vectors(),
      Eigensolver.of(a, options).maxIterations(12).largest(3).vectors(),
      TruncatedSvd.of(a, options).maxIterations(12).largest(3).left()
    };
  }

  @Test
  void neitherThreadsNorWithReproducibleTheBackEndChangeTheBits() {
    CsrMatrix a = Spectra.grids(1, 130, 0);
    Options one = Options.defaults().threads(1);
    assertThat(Arrays.deepEquals(vectors(a, one), vectors(a, one.threads(3)))).isTrue();
    assertThat(
            Arrays.deepEquals(
                vectors(GRID, one.reproducible(true)),
                vectors(GRID, one.reproducible(true).backend(Backend.SCALAR))))
        .isTrue();
  }

  @Test
  void theNativeKernelsAgreeWithJavas() {
    assumeTrue(Backend.AUTO.resolve() == Backend.NATIVE);
    // A bare operator has the same products on both sides, so only the dense kernels differ.
    Function<Backend, Eigenpairs> search =
        backend ->
            Eigensolver.of(new Spectra.Hidden(GRID), Options.defaults().backend(backend))
                .largest(5)
                .orThrow();
    Eigenpairs inC = search.apply(Backend.NATIVE);
    Eigenpairs inJava = search.apply(Backend.SCALAR);
    assertThat(inC.values()).containsExactly(inJava.values(), within(1e-12));
    assertThat(inC.vectors()[4]).as("sums in another order").isNotEqualTo(inJava.vectors()[4]);
  }

  @Test
  void anInterruptEndsTheDenseSolveWithTheLastIterate() {
    CsrMatrix a = Spectra.grids(1, 30, 0);

    var interrupting =
        new Spectra.Hidden(a) {
          int lastCall = 4;

          @Override
          public void multiply(double[][] x, double[][] y) {
            super.multiply(x, y);
            if (calls == lastCall) {
              Thread.currentThread().interrupt();
            }
          }
        };
    // The products are the probe's, the start's and one for each step. A dense solve follows each.
    Preconditioner none = (r, z) -> System.arraycopy(r, 0, z, 0, r.length);
    Eigenpairs before =
        Eigensolver.of(new Spectra.Hidden(a)).preconditioner(none).maxIterations(1).smallest(60);
    Eigenpairs pairs = Eigensolver.of(interrupting).preconditioner(none).smallest(60);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(pairs.outcome()).isEqualTo(Outcome.INTERRUPTED);
    assertThat(pairs.values()).containsExactly(before.values(), within(1e-12));

    interrupting.lastCall = interrupting.calls + 2;
    Eigenpairs all = Eigensolver.of(interrupting).smallest(900);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(all.outcome()).isEqualTo(Outcome.INTERRUPTED);
    assertThat(all.values()[0]).as("the dense solve has not ended").isGreaterThan(1);
  }

  @Test
  void aPlanCountsAsItsMatrix() {
    try (Plan plan = Plan.tune(GRID)) {
      Eigenpairs ofMatrix = Eigensolver.of(GRID).smallest(3);
      assertThat(Eigensolver.of(plan).smallest(3).vectors()).isDeepEqualTo(ofMatrix.vectors());
      assertThat(TruncatedSvd.of(plan).largest(1).values())
          .containsExactly(Eigensolver.of(plan).largest(1).values(), within(1e-9));
    }
  }
}
