package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.CsrMatrix;

/** Every kind of request on many families of pencils, against Commons Math's dense values. */
class ShiftInvertProperties {
  private static final int DRAWS = Integer.getInteger("sparsetune.draws", 20);

  enum Family {
    INDEFINITE,
    /** Many copies of a few whole numbers. */
    DIAGONAL,
    /** Separate grids and isolated vertices. */
    GRAPH,
    CONSISTENT_MASS,
    /** A rod with six rigid modes, and no mass on its rotations. */
    FREE_LUMPED,
    /** A mass whose null vectors are no unit vectors. */
    LOW_RANK_MASS,
    /** Lagrange multipliers, which have no mass and make the stiffness indefinite. */
    CONSTRAINED,
    BUCKLING
  }

  /** A pencil, and its finite values in ascending order. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Case(CsrMatrix a, @Nullable CsrMatrix m, double[] values) {}

  private static CsrMatrix definite(int rows, Random random) {
    CsrMatrix root = Spectra.symmetric(rows, 1, random.nextLong());
    return Spectra.identity(rows).plus(0.3, root.times(root));
  }

  /** The values are σ + 1 / θ, for those θ of M x = θ (A - σ M) x that are not zero. */
  private static Case inverted(CsrMatrix a, CsrMatrix m, double shift) {
    double[] thetas = Spectra.eigenvalues(m, a.plus(-shift, m));
    double largest = Arrays.stream(thetas).map(Math::abs).max().orElseThrow();
    return new Case(
        a,
        m,
        Arrays.stream(thetas)
            .filter(theta -> Math.abs(theta) > 1e-12 * largest)
            .map(theta -> shift + 1 / theta)
            .sorted()
            .toArray());
  }

  private static Case plain(CsrMatrix a, @Nullable CsrMatrix m) {
    return new Case(a, m, Spectra.eigenvalues(a, m == null ? Spectra.identity(a.rows()) : m));
  }

  private static Case draw(Family family, int rows, Random random) {
    return switch (family) {
      case INDEFINITE -> plain(Spectra.symmetric(rows, random.nextInt(4), random.nextLong()), null);
      case DIAGONAL ->
          plain(Spectra.diagonal(random.ints(rows, -3, 6).asDoubleStream().toArray()), null);
      case GRAPH -> {
        int side = 2 + random.nextInt(6);
        yield plain(Spectra.grids(1 + rows / (side * side), side, random.nextInt(12)), null);
      }
      case CONSISTENT_MASS ->
          plain(Spectra.symmetric(rows, 2, random.nextLong()), definite(rows, random));
      case FREE_LUMPED -> {
        CsrMatrix k = Frame.rod(1 + rows / 6, 1).matrix();
        double[] masses = new double[k.rows()];
        Arrays.setAll(masses, i -> i % 6 < 3 || i == 3 ? 1 + i / 6 % 2 : 0);
        yield inverted(k, Spectra.diagonal(masses), -1e-2);
      }
      case LOW_RANK_MASS -> {
        CsrMatrix links =
            Spectra.chain(1 + rows / 2, 2, new double[] {1, -1}, new double[] {-1, 1});
        yield inverted(definite(links.rows(), random), links.scaled(0.3), 0);
      }
      case CONSTRAINED -> constrained(rows + 1, 1 + random.nextInt(Math.ceilDiv(rows, 2)), random);
      case BUCKLING -> {
        CsrMatrix g = Spectra.random(rows, rows, 1, random.nextLong());
        g =
            random.nextInt(3) == 0
                ? g.times(g.transpose()).plus(-0.5, Spectra.identity(rows)).scaled(-1)
                : g.plus(1, g.transpose());
        yield inverted(definite(rows, random), g, 0);
      }
    };
  }

  /** Holds the first unknowns by multipliers, which leaves the values of the others. */
  private static Case constrained(int rows, int held, Random random) {
    CsrMatrix k =
        Spectra.symmetric(rows, 2, random.nextLong())
            .plus(random.nextInt(12), Spectra.identity(rows));
    CsrMatrix.Builder a = CsrMatrix.builder(rows + held, rows + held);
    CsrMatrix.Builder free = CsrMatrix.builder(rows - held, rows - held);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < rows; j++) {
        if (k.get(i, j) != 0) {
          a.add(i, j, k.get(i, j));
          if (i >= held && j >= held) {
            free.add(i - held, j - held, k.get(i, j));
          }
        }
      }
      if (i < held) {
        a.add(i, rows + i, 1).add(rows + i, i, 1);
      }
    }
    double[] masses = IntStream.range(0, rows + held).mapToDouble(i -> i < rows ? 1 : 0).toArray();
    return new Case(a.build(), Spectra.diagonal(masses), plain(free.build(), null).values);
  }

  @ParameterizedTest
  @EnumSource
  void everyRequestGetsTheDenseValuesWithAProof(Family family) {
    for (int seed = Integer.getInteger("sparsetune.first", 0); seed < DRAWS; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Case drawn = draw(family, 1 + random.nextInt(new int[] {6, 40, 40, 260}[seed % 4]), random);
      try {
        checkRequests(family, drawn, random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed %d, %d rows: %s".formatted(seed, drawn.a.rows(), e), e);
      }
    }
  }

  private static void checkRequests(Family family, Case drawn, Random random) {
    double unit = Math.pow(10, random.nextInt(3) == 0 ? random.nextInt(-100, 100) : 0);
    CsrMatrix a = drawn.a.scaled(unit);
    CsrMatrix m = drawn.m == null ? Spectra.identity(a.rows()) : drawn.m;
    double[] all = Arrays.stream(drawn.values).map(value -> unit * value).toArray();
    boolean isBuckling = family == Family.BUCKLING;
    Eigensolver solver =
        isBuckling
            ? Eigensolver.buckling(a, m)
            : drawn.m == null ? Eigensolver.of(a) : Eigensolver.of(a).mass(m);
    solver.tolerance(random.nextInt(4) == 0 ? 0 : 1e-8);
    Checker checker = new Checker(a, m, isBuckling ? a : m, unit);
    int count = 1 + random.nextInt(Math.min(a.rows(), random.nextBoolean() ? 12 : 200));
    double[] eligible = Arrays.stream(all).filter(value -> !isBuckling || value > 0).toArray();
    if (count > eligible.length) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> solver.smallest(count))
          .withMessageContaining("asked for");
      return;
    }
    checker.check("smallest", solver.smallest(count), Arrays.copyOf(eligible, count));
    if (!isBuckling) {
      checker.check(
          "largest",
          solver.largest(count),
          Arrays.copyOfRange(all, all.length - count, all.length));
    }

    double onValue = all[random.nextInt(all.length)];
    double shift =
        random.nextBoolean()
            ? onValue
            : onValue + unit * random.nextGaussian() * Math.pow(10, random.nextInt(-9, 3));
    Eigenpairs near = solver.nearest(shift, count);
    checker.check("nearest", near, near.values());
    double[] distances =
        Arrays.stream(near.values()).map(v -> Math.abs(v - shift)).sorted().toArray();
    double[] expected =
        Arrays.stream(all).map(v -> Math.abs(v - shift)).sorted().limit(count).toArray();
    assertThat(distances)
        .as("nearest %s", shift)
        .containsExactly(expected, within(1e-8 * (unit + Math.abs(shift) + expected[count - 1])));

    // The ends are values that the solver has found, so that they are right within rounding.
    double low = random.nextInt(5) == 0 ? Double.NEGATIVE_INFINITY : near.values()[0];
    double high = random.nextInt(5) == 0 ? Double.POSITIVE_INFINITY : near.values()[count - 1];
    DoubleUnaryOperator blur = value -> 1e-11 * (unit + Math.abs(value) + value * (value / unit));
    checker.check(
        "between %s and %s".formatted(low, high),
        solver.between(low, high),
        Arrays.stream(all)
            .filter(v -> v >= low - blur.applyAsDouble(v) && v <= high + blur.applyAsDouble(v))
            .toArray());
    double next =
        Arrays.stream(all)
            .filter(v -> v > onValue + 1e-6 * (unit + Math.abs(v)))
            .findFirst()
            .orElse(2 * Math.abs(onValue) + unit);
    checker.check(
        "empty",
        solver.between(onValue + (next - onValue) * 0.9, onValue + (next - onValue) * 0.95),
        new double[0]);
  }

  private record Checker(CsrMatrix a, CsrMatrix m, CsrMatrix metric, double unit) {
    void check(String request, Eigenpairs pairs, double[] expected) {
      assertThat(pairs.converged()).as("%s: %s", request, pairs).isTrue();
      assertThat(pairs.provedComplete()).isEqualTo(pairs.method().contains("shift and invert"));
      assertThat(pairs.values().length).as(request).isEqualTo(expected.length);
      assertThat(pairs.values()).isSorted();
      assertThat(Spectra.orthonormalityError(pairs.vectors(), metric))
          .as(request)
          .isLessThan(1e-10);
      for (int j = 0; j < expected.length; j++) {
        double value = pairs.values()[j];
        double[] x = pairs.vectors()[j];
        double[] mx = Spectra.times(m, x);
        assertThat(value)
            .as(request)
            .isCloseTo(
                expected[j],
                within(1e-8 * Math.abs(value) + 1e-10 * (unit + value * (value / unit))));
        assertThat(Spectra.distance(Spectra.times(a, x), value, mx))
            .as(request)
            .isLessThan(
                1e-8 * Math.abs(value) * Math.sqrt(Spectra.dot(mx, mx))
                    + 1e-11 * (unit + Math.abs(value)) * Math.sqrt(Spectra.dot(x, x)));
      }
    }
  }
}
