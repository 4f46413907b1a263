package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;

/** No start vector and no rounding floor may hide an eigenvalue or a singular value. */
class HiddenValueTest {
  private static final int DRAWS = Integer.getInteger("sparsetune.draws", 30);

  private static CsrMatrix chainBeside(double weight) {
    CsrMatrix.Builder a = CsrMatrix.builder(22, 22);
    for (int i = 0; i < 20; i++) {
      a.add(i, i, 2);
    }
    for (int i = 1; i < 20; i++) {
      a.add(i, i - 1, -1).add(i - 1, i, -1);
    }
    return link(a, 20, 21, weight).build();
  }

  private static CsrMatrix.Builder link(CsrMatrix.Builder a, int i, int j, double weight) {
    return a.add(i, i, weight).add(j, j, weight).add(i, j, -weight).add(j, i, -weight);
  }

  private static List<Eigensolver> bothForms(CsrMatrix a) {
    return List.of(Eigensolver.of(a), Eigensolver.of(new Spectra.Hidden(a)));
  }

  @Test
  void theZeroOfAHeavyBlockIsFound() {
    for (Eigensolver solver : bothForms(chainBeside(1e8))) {
      assertThat(solver.smallest(2).orThrow().values())
          .containsExactly(new double[] {0, Spectra.pathValue(1, 21)}, within(1e-7));
    }
  }

  @ParameterizedTest
  @CsvSource({"60000, 1, 1", "2000, 1e4, 3", "2000, 1e6, 9"})
  void partsThatMultigridCannotSeeAreFound(int length, double weight, int parts) {
    int rows = length + 2 * parts;
    CsrMatrix.Builder a = CsrMatrix.builder(rows, rows).add(0, 0, 1).add(length - 1, length - 1, 1);
    IntStream.range(1, length).forEach(i -> link(a, i - 1, i, 1));
    IntStream.range(0, parts).forEach(k -> link(a, length + 2 * k, length + 2 * k + 1, weight));
    double[] expected = new double[parts + 1];
    expected[parts] = Spectra.pathValue(1, length + 1);
    assertThat(Eigensolver.of(a.build()).smallest(parts + 1).orThrow().values())
        .containsExactly(expected, within(expected[parts] / 100));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e16, 1e30, 1e100})
  void aZeroThatIsLostInRoundingIsFoundApartOrLeavesNoClaim(double weight) {
    CsrMatrix a = chainBeside(weight);
    assertThat(Eigensolver.of(a).smallest(2).orThrow().values())
        .containsExactly(new double[] {0, Spectra.pathValue(1, 21)}, within(1e-12));
    assertThat(Eigensolver.of(new Spectra.Hidden(a)).smallest(2).converged()).isFalse();
    CsrMatrix joined = a.plus(1, link(CsrMatrix.builder(22, 22), 19, 20, 1).build());
    assertThat(Eigensolver.of(joined).smallest(2).converged()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1.7e12, 1.7e20})
  void aHeavyColumnOrRowHidesNoSingularValue(double entry) {
    CsrMatrix.Builder builder = CsrMatrix.builder(1400, 401);
    IntStream.range(0, 1000).forEach(i -> builder.add(i, 0, entry));
    IntStream.rangeClosed(1, 400).forEach(j -> builder.add(999 + j, j, 1 + j / 100.0));
    CsrMatrix a = builder.build();
    for (TruncatedSvd svd :
        List.of(
            TruncatedSvd.of(a),
            TruncatedSvd.of(a.transpose()),
            TruncatedSvd.of(new Spectra.Hidden(a)))) {
      double[] values = svd.largest(4).orThrow().values();
      values[0] /= entry;
      assertThat(values)
          .containsExactly(new double[] {Math.sqrt(1000), 5, 4.99, 4.98}, within(1e-8));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {-1, -1e-9, -1e9})
  void aMassOperatorWithOneBadEntryIsRefused(double entry) {
    double[] diagonal = new Random(1).doubles(2500, 1, 2).toArray();
    diagonal[1234] = entry;
    Eigensolver solver =
        Eigensolver.of(Spectra.grids(1, 50, 0))
            .mass(new Spectra.Hidden(Spectra.diagonal(diagonal)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.smallest(3))
        .withMessageContaining("the mass is not positive definite");
  }

  @Test
  void aMassThatIsTooHardForCgIsJudgedOnItsFactors() {
    CsrMatrix chain = Spectra.chain(2999, 1, new double[] {1, -1}, new double[] {-1, 1});
    CsrMatrix identity = Spectra.identity(3000);
    Eigensolver solver = Eigensolver.of(identity);
    assertThat(solver.mass(chain.plus(1e-7, identity)).smallest(1).orThrow().values()[0])
        .isCloseTo(0.25, within(1e-6));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.mass(chain.plus(-1e-7, identity)).smallest(1))
        .withMessageContaining("the mass is not positive definite");
  }

  enum Kind {
    /** Separate chains, each free or held, in units of their own. */
    BLOCKS,
    /** Heavy entries on the diagonal. */
    PENALTIES,
    /** Heavy links between neighbours. */
    TIES,
    /** Each unknown in units of its own. */
    SCALED,
    /** The same, with a mass in those units. */
    SCALED_WITH_MASS,
    /** Penalties, with heavy masses on some rows. */
    HEAVY_MASSES
  }

  /** Every row has entries of at least about 1, and the heavy ones reach ten to the digits. */
  private static CsrMatrix chains(Kind kind, int rows, double digits, Random random) {
    CsrMatrix.Builder a = CsrMatrix.builder(rows, rows);
    double unit = 1;
    for (int i = 0, start = 0; i < rows; i++) {
      double heavy = Math.pow(10, digits * (random.nextBoolean() ? 1 : random.nextDouble()));
      boolean isChosen = random.nextInt(rows) < 3;
      if (kind == Kind.BLOCKS && isChosen && i > start + 1 && i < rows - 1) {
        // A power of two keeps a free chain exactly singular.
        unit = random.nextBoolean() ? 1 : Math.scalb(1.0, Math.getExponent(heavy));
        start = i;
      }
      if (i == start) {
        a.add(i, i, unit * random.nextInt(2));
      } else {
        link(a, i - 1, i, kind == Kind.TIES && isChosen ? heavy : unit * (1 + random.nextInt(3)));
      }
      if (isChosen && (kind == Kind.PENALTIES || kind == Kind.HEAVY_MASSES)) {
        a.add(i, i, heavy);
      }
    }
    return a.build();
  }

  /** Returns ones, of which a few or all are raised by up to ten to the digits. */
  private static double[] units(int count, double digits, Random random) {
    int raised = random.nextBoolean() ? 3 : count;
    return IntStream.range(0, count)
        .mapToDouble(
            _ -> random.nextInt(count) < raised ? Math.pow(10, digits * random.nextDouble()) : 1)
        .toArray();
  }

  @ParameterizedTest
  @EnumSource
  void noConvergedSearchMissesOrMisplacesAnEigenvalue(Kind kind) {
    int converged = 0;
    for (int seed = 0; seed < DRAWS; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      int rows = random.nextInt(4) == 0 ? 150 : 6 + random.nextInt(50);
      double digits = 2 + 22 * random.nextDouble();
      CsrMatrix a = chains(kind, rows, digits, random);
      CsrMatrix mass = Spectra.identity(rows);
      double[] units = units(rows, digits / 2, random);
      if (kind == Kind.SCALED || kind == Kind.SCALED_WITH_MASS) {
        a = a.scaled(units, units);
      }
      boolean isHidden = random.nextInt(3) == 0;
      Eigensolver solver = bothForms(a).get(isHidden ? 1 : 0).seed(seed).maxIterations(1000);
      double zero = 1e-6;
      if (kind == Kind.SCALED_WITH_MASS || kind == Kind.HEAVY_MASSES) {
        mass = mass.scaled(units, units);
        solver = isHidden ? solver.mass(new Spectra.Hidden(mass)) : solver.mass(mass);
        zero /=
            kind == Kind.HEAVY_MASSES ? Math.pow(Arrays.stream(units).max().orElseThrow(), 2) : 1;
      }
      int count = 1 + random.nextInt(6);
      boolean isSmallest = random.nextInt(4) > 0;

      Eigenpairs pairs = isSmallest ? solver.smallest(count) : solver.largest(count);

      assertThat(pairs.converged() || digits > 6).as("seed %d: %s", seed, pairs).isTrue();
      ExactInertia exact = ExactInertia.of(a, mass);
      for (int j = 0; j < count && pairs.converged(); j++) {
        double value = pairs.values()[j];
        double error = 2e-3 * Math.abs(value) + zero;
        assertThat(exact.brackets(isSmallest ? j : rows - count + j, value - error, value + error))
            .as("seed %d: value %d of %s", seed, j, Arrays.toString(pairs.values()))
            .isTrue();
      }
      converged += pairs.converged() ? 1 : 0;
    }
    assertThat(converged).isGreaterThan(DRAWS / 3);
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKS", "PENALTIES", "TIES", "SCALED"})
  void noConvergedSearchMissesOrMisplacesASingularValue(Kind kind) {
    int converged = 0;
    for (int seed = 0; seed < DRAWS; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      int rows = random.nextInt(4) == 0 ? 150 : 6 + random.nextInt(50);
      double digits = 2 + 22 * random.nextDouble();
      CsrMatrix a = chains(kind, rows, digits, random);
      if (kind == Kind.SCALED) {
        a = a.scaled(units(rows, digits * random.nextInt(2), random), units(rows, digits, random));
      }
      TruncatedSvd svd =
          random.nextBoolean() ? TruncatedSvd.of(a) : TruncatedSvd.of(new Spectra.Hidden(a));
      int count = 1 + random.nextInt(Math.min(rows, 12));

      SingularTriplets found = svd.seed(seed).largest(count);

      assertThat(found.converged() || digits > 6).as("seed %d: %s", seed, found).isTrue();
      ExactInertia exact = ExactInertia.ofNormal(a);
      for (int j = 0; j < count && found.converged(); j++) {
        double low = found.values()[j] * (1 - 2e-3) - 1e-6;
        double high = found.values()[j] * (1 + 2e-3) + 1e-6;
        assertThat(exact.brackets(rows - 1 - j, low * Math.abs(low), high * high))
            .as("seed %d: value %d of %s", seed, j, Arrays.toString(found.values()))
            .isTrue();
      }
      converged += found.converged() ? 1 : 0;
    }
    assertThat(converged).isGreaterThan(DRAWS / 2);
  }
}
