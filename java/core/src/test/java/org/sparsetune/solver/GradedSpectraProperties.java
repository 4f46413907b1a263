package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.CsrMatrix;

/**
 * Every kind of request on chains whose weights span up to 24 orders. A search may make no claim,
 * but one that converges must have each wanted value, as {@link ExactInertia} places them.
 */
class GradedSpectraProperties {
  private static final int DRAWS = Integer.getInteger("sparsetune.draws", 24);
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  enum Family {
    CHAIN,
    /** Some links skip a vertex or two. */
    BRAID,
    DISCONNECTED,
    /** Copies of one chain. */
    REPEATED,
    /** Half of the vertices have no mass. */
    LUMPED,
    /** Each link is pressed or pulled. */
    BUCKLING
  }

  enum Request {
    SMALLEST_OF_OPERATOR,
    SMALLEST,

    LARGEST,
    NEAREST,
    BAND
  }

  private static final List<Request> REQUESTS =
      List.of(
          Request.SMALLEST_OF_OPERATOR,
          Request.SMALLEST,
          Request.SMALLEST,
          Request.LARGEST,
          Request.NEAREST,
          Request.BAND);

  @ParameterizedTest
  @EnumSource
  void noClaimIsWrong(Family family) {
    int converged = 0;
    for (int seed = 0; seed < DRAWS; seed++) {
      converged += new Draw(family, seed).check() ? 1 : 0;
    }
    assertThat(converged).isGreaterThan(DRAWS / 3);
  }

  /** In these, a value without digits lies so far off that only its rounding reaches the answer. */
  @ParameterizedTest
  @CsvSource({"LUMPED, 174", "LUMPED, 781", "BUCKLING, 274", "DISCONNECTED, 292"})
  void aValueThatIsLostInRoundingLeavesNoClaim(Family family, int seed) {
    assertThat(new Draw(family, seed).check()).isFalse();
  }

  static final class Draw {
    private final Family family;
    private final int seed;
    private final Random random;
    private final int rows;
    private final double digits;
    private final CsrMatrix a;
    private final CsrMatrix m;
    private final ExactInertia exact;

    /** Each diagonal entry over its mass, ascending. */
    private final double[] ratios;

    Draw(Family family, int seed) {
      this.family = family;
      this.seed = seed;
      random = new Random(new SplittableRandom(seed).nextLong() + family.name().hashCode());
      int length = seed % 12 == 11 ? 1100 : 12 + random.nextInt(seed % 2 == 0 ? 30 : 150);
      int copies = family == Family.REPEATED ? 2 + random.nextInt(11) : 1;
      rows = copies * Math.ceilDiv(length, copies);
      digits = random.nextBoolean() ? random.nextDouble(4, 16) : random.nextDouble(24);
      a = stiffness(copies);
      m = secondMatrix();
      exact = ExactInertia.of(a, m);
      ratios =
          IntStream.range(0, rows)
              .mapToDouble(i -> a.get(i, i) / (family == Family.LUMPED ? m.get(i, i) : 1))
              .filter(ratio -> ratio > 0 && ratio < INFINITY)
              .sorted()
              .toArray();
    }

    private CsrMatrix stiffness(int copies) {
      double heavyShare = new double[] {2.0 / rows, 0.1, 0.3, 0.9}[random.nextInt(4)];
      boolean isSpread = random.nextBoolean();
      boolean isHeld = family == Family.BUCKLING || random.nextBoolean();
      int length = rows / copies;
      CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
      for (int i = 0; i < length; i++) {
        for (int reach = 1; reach <= Math.min(i, family == Family.BRAID ? 3 : 1); reach++) {
          double power =
              random.nextDouble() < heavyShare ? (isSpread ? random.nextDouble() : 1) : 0;
          double weight = Math.rint(random.nextDouble(1, 3) * Math.pow(10, digits * power));
          boolean isCut =
              random.nextInt(8) < (reach > 1 ? 6 : family == Family.DISCONNECTED ? 1 : 0);
          for (int end = i; end < rows && !isCut; end += length) {
            link(builder, end - reach, end, weight);
          }
        }
      }
      for (int first = 0; first < rows && isHeld; first += length) {
        builder.add(first, first, 1);
      }
      return builder.build();
    }

    private static void link(CsrMatrix.Builder a, int i, int j, double weight) {
      a.addElement(new int[] {i, j}, new double[] {weight, -weight, -weight, weight});
    }

    private CsrMatrix secondMatrix() {
      CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
      for (int i = 0; i < rows; i++) {
        switch (family) {
          case LUMPED -> builder.add(i, i, i % 2 * random.nextDouble(1, 9));
          case BUCKLING -> {
            builder.add(i, i, random.nextDouble(-0.5, 1));
            link(builder, i, Math.max(0, i - 1), i == 0 ? 0 : random.nextDouble(-1, 1));
          }
          default -> builder.add(i, i, 1);
        }
      }
      return builder.build();
    }

    /** Makes one request, and returns whether it converged. */
    boolean check() {
      boolean isPlain = family != Family.LUMPED && family != Family.BUCKLING;
      Request drawn = REQUESTS.get(random.nextInt(REQUESTS.size()));
      Request request = drawn == Request.LARGEST && !isPlain ? Request.SMALLEST : drawn;
      boolean isHidden = request == Request.SMALLEST_OF_OPERATOR && rows < 200;
      Eigensolver solver =
          switch (family) {
            case BUCKLING -> Eigensolver.buckling(a, m);
            case LUMPED -> Eigensolver.of(a).mass(m);
            default -> isHidden ? Eigensolver.of(new Spectra.Hidden(a)) : Eigensolver.of(a);
          };
      solver.seed(seed).maxIterations(400);
      int count = 1 + random.nextInt(isPlain ? 10 : 2 + rows / 40 % 8);
      double shift = random.nextDouble(3) * Math.pow(10, -random.nextInt(4));
      Eigenpairs pairs;
      try {
        pairs =
            switch (request) {
              case LARGEST -> solver.largest(count);
              case NEAREST -> solver.nearest(shift, count);
              case BAND -> solver.between(shift, shift * (1 + 20.0 / rows));
              default -> solver.smallest(count);
            };
      } catch (IllegalArgumentException e) {
        assertThat(digits).as("seed %d: %s", seed, e).isGreaterThan(10);
        return false;
      }
      double[] values = pairs.values();
      String about =
          "seed %d, %d rows, %.1f digits, %s at %s: %s, %s"
              .formatted(seed, rows, digits, request, shift, pairs, Arrays.toString(values));
      if (!pairs.converged()) {
        assertThat(digits).as(about).isGreaterThan(5);
        return false;
      }
      double reach = Arrays.stream(values).map(v -> Math.abs(v - shift)).max().orElse(0);
      boolean isRight =
          switch (request) {
            case LARGEST -> areAll(values, values[0], INFINITY);
            case NEAREST -> areAll(values, shift - reach, shift + reach);
            case BAND -> areAll(values, shift, shift * (1 + 20.0 / rows));
            default -> areAll(values, family == Family.BUCKLING ? 0 : -INFINITY, values[count - 1]);
          };
      assertThat(isRight).as(about).isTrue();
      return true;
    }

    /** Returns whether the values are consecutive ones, and lack none between two bounds. */
    private boolean areAll(double[] values, double low, double high) {
      int earliest = count(high - error(high)) - values.length;
      int latest = count(low + error(low));
      for (int j = 0; j < values.length; j++) {
        earliest = Math.max(earliest, count(values[j] - error(values[j])) - j);
        latest = Math.min(latest, count(values[j] + error(values[j])) - j - 1);
      }
      return earliest <= latest;
    }

    private int count(double bound) {
      if (Double.isInfinite(bound)) {
        return bound < 0 ? 0 : rows;
      }
      return (family == Family.BUCKLING && bound < 0 ? -1 : 1) * exact.countBelow(bound);
    }

    /** Returns the error that the manual allows a value, with room for its estimates. */
    private double error(double value) {
      double size = Double.isInfinite(value) ? 0 : Math.abs(value);
      if (ratios.length == 0) {
        return Double.MIN_NORMAL; // every link was cut
      }
      double usual = rows < 32 || family == Family.BUCKLING ? ratios[0] : ratios[ratios.length / 2];
      double zero = Math.min(1e-6 * ratios[0], 1e-14 * ratios[ratios.length - 1]);
      return 2e-3 * size + Math.max(1e-10 * usual, size <= zero ? zero : 0);
    }
  }
}
