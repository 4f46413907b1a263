package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.ComplexPlan;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

/** Rings that a magnetic flux threads, whose values are known. */
class HermitianTest {
  /** Returns some separate rings, with a diagonal entry, and a phase on each link of some size. */
  private static ComplexMatrix rings(
      int copies, int length, double diagonal, double link, double phase) {
    int rows = copies * length;
    CsrMatrix.Builder real = CsrMatrix.builder(rows, rows);
    CsrMatrix.Builder imaginary = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows; i++) {
      int next = i / length * length + (i + 1) % length;
      real.add(i, i, diagonal)
          .add(i, next, link * Math.cos(phase))
          .add(next, i, link * Math.cos(phase));
      imaginary.add(i, next, link * Math.sin(phase)).add(next, i, -link * Math.sin(phase));
    }
    return ComplexMatrix.of(real.build(), imaginary.build());
  }

  private static double[] times(ComplexMatrix a, double[] x) {
    double[] y = new double[x.length];
    try (ComplexPlan plan = ComplexPlan.tune(a, Options.defaults().expectedCalls(1))) {
      plan.multiply(x, y);
    }
    return y;
  }

  @ParameterizedTest
  @CsvSource({
    "1, 3, 0.3, 3",
    "1, 40, 0.3, 7",
    "3, 30, 0, 8",
    "5, 11, 1.1, 12",
    "1, 1500, 0.001, 6"
  })
  void findsRealValuesAndOrthonormalComplexVectors(
      int copies, int length, double phase, int count) {
    ComplexMatrix a = rings(copies, length, 2, -1, phase);
    for (double coupling : new double[] {0, 0.2}) {
      ComplexMatrix m = rings(copies, length, 1, coupling, phase);
      double[] all =
          IntStream.range(0, copies * length)
              .mapToDouble(k -> 2 * Math.cos(2 * Math.PI * k / length + phase))
              .map(c -> (2 - c) / (1 + coupling * c))
              .sorted()
              .toArray();
      Eigensolver solver = coupling == 0 ? Eigensolver.of(a) : Eigensolver.of(a).mass(m);
      check(a, m, solver.smallest(count), Arrays.copyOf(all, count));
      check(a, m, solver.largest(count), Arrays.copyOfRange(all, all.length - count, all.length));
      double[] near =
          Arrays.stream(all)
              .boxed()
              .sorted(Comparator.comparingDouble(v -> Math.abs(v - 1.234)))
              .limit(count)
              .mapToDouble(v -> v)
              .sorted()
              .toArray();
      check(a, m, solver.nearest(1.234, count), near);
      check(
          a,
          m,
          solver.between(1.2, 1.3),
          Arrays.stream(all).filter(v -> v > 1.2 && v < 1.3).toArray());
    }
  }

  private static void check(ComplexMatrix a, ComplexMatrix m, Eigenpairs pairs, double[] expected) {
    assertThat(pairs.orThrow().values()).containsExactly(expected, within(1e-10));
    for (int j = 0; j < expected.length; j++) {
      double[] z = pairs.vectors()[j];
      double[] mz = times(m, z);
      double residual =
          Spectra.distance(times(a, z), pairs.values()[j], mz) / Math.sqrt(Spectra.dot(mz, mz));
      assertThat(residual)
          .isLessThan(1e-8 * expected[j] + 1e-12)
          .isCloseTo(pairs.residuals()[j], within(1e-13));
      for (int i = 0; i <= j; i++) {
        double[] other = pairs.vectors()[i];
        double imaginary =
            IntStream.range(0, z.length)
                .mapToDouble(k -> (k % 2 == 0 ? 1 : -1) * other[k] * mz[k ^ 1])
                .sum();
        assertThat(Math.hypot(Spectra.dot(other, mz) - (i == j ? 1 : 0), imaginary))
            .isLessThan(1e-12);
      }
    }
  }

  @Test
  void aRealMassServesAComplexMatrix() {
    Eigensolver solver =
        Eigensolver.of(rings(1, 20, 2, -1, 0.1)).mass(Spectra.identity(20).scaled(4));
    assertThat(solver.smallest(1).orThrow().values()[0])
        .isCloseTo((1 - Math.cos(0.1)) / 2, within(1e-12));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.smallest(21))
        .withMessageContaining("20 x 20");
  }

  @Test
  void aSymmetricMatrixIsNotTakenForAHermitianOne() {
    CsrMatrix link = CsrMatrix.builder(4, 4).add(2, 3, 1).add(3, 2, 1).build();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Eigensolver.of(ComplexMatrix.of(Spectra.identity(4), link)).smallest(1))
        .withMessageContainingAll("not Hermitian", "row 2 and column 3");
  }
}
