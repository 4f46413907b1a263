package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.DeflatedSvd;

/** No verdict on a tall matrix claims more than is true, with or without the formed AᵀA. */
class TallAccuracyProperties {
  enum Kind {
    PLAIN,
    GRADED_SPECTRUM,
    ONE_WEAK_DIRECTION,
    SCALED_COLUMNS,
    HEAVY_ROWS,
    OFFSET_COLUMN,
    DEPENDENT_COLUMNS,
    WIDE
  }

  /** Returns a matrix whose trouble has the size 10^digits. */
  static double[][] draw(Kind kind, double digits, RandomGenerator random) {
    int n = random.nextInt(2, 11);
    double[][] a =
        new double[kind == Kind.WIDE ? random.nextInt(1, n) : 2 * n + random.nextInt(10)][];
    Arrays.setAll(a, _ -> Vectors.gaussian(random, n));
    double size = Math.pow(10, digits);
    double[] scales =
        random
            .doubles(n)
            .map(share -> Math.scalb(1.0, Math.getExponent(Math.pow(size, share))))
            .toArray();
    List<double[]> axes = new ArrayList<>();
    IntStream.range(0, n).forEach(_ -> Vectors.extend(axes, Vectors.gaussian(random, n)));
    int rank = random.nextInt(1, n);
    for (int i = 0; i < a.length; i++) {
      double[] row = a[i];
      switch (kind) {
        case GRADED_SPECTRUM, ONE_WEAK_DIRECTION -> {
          a[i] = new double[n];
          for (int j = 0; j < n; j++) {
            double share = kind == Kind.GRADED_SPECTRUM ? j / (n - 1.0) : j == 0 ? 1 : 0;
            Vectors.addMultiple(row[j] / Math.pow(size, share), axes.get(j), a[i]);
          }
        }
        case SCALED_COLUMNS, WIDE -> a[i] = Vectors.times(scales, row);
        case HEAVY_ROWS -> a[i] = Vectors.times(i < rank ? size : 1, row);
        case OFFSET_COLUMN -> {
          row[0] = 1;
          row[1] = size + i;
        }
        case DEPENDENT_COLUMNS -> {
          Arrays.setAll(
              row, j -> j < rank ? Math.rint(100 * row[j]) : row[j - 1] - row[j % rank] * 2);
          a[i] = Vectors.times(scales, row);
        }
        case PLAIN -> {}
      }
    }
    return a;
  }

  /** Returns the larger relative error, in the caller's units and with the columns scaled alike. */
  static double error(double[] x, double[] exact, double[] norms) {
    double[] gap = x.clone();
    Vectors.addMultiple(-1, exact, gap);
    return Math.max(
        Vectors.maxNorm(gap) / Vectors.maxNorm(exact),
        Vectors.maxNorm(Vectors.times(norms, gap)) / Vectors.maxNorm(Vectors.times(norms, exact)));
  }

  static double[] labels(double[][] a, RandomGenerator random) {
    double[] x = Vectors.gaussian(random, a[0].length);
    double noise = random.nextBoolean() ? 0 : Math.pow(10, -random.nextInt(10));
    return Stream.of(a)
        .mapToDouble(row -> Vectors.dot(row, x) + noise * Vectors.norm(row) * random.nextGaussian())
        .toArray();
  }

  @Property(tries = 600, seed = "1", shrinking = ShrinkingMode.OFF)
  void aConvergedFitIsRightAndTheShortest(
      @ForAll Kind kind,
      @ForAll @IntRange(max = 14) int digits,
      @ForAll boolean formsGram,
      @ForAll long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    double[][] a = draw(kind, digits, random);
    double[] b = labels(a, random);
    double damping = random.nextInt(4) == 0 ? 0.1 : 0;
    try (LocalRows rows = new LocalRows(a, b, formsGram)) {
      double[] x = new double[a[0].length];
      SolveResult result = rows.leastSquares().damping(damping).solve(x);
      assertThat(result.outcome())
          .isIn(
              digits <= 3 || kind == Kind.PLAIN
                  ? List.of(Outcome.CONVERGED)
                  : List.of(Outcome.CONVERGED, Outcome.ILL_CONDITIONED));
      if (result.converged()) {
        assertThat(result.errorEstimate()).isLessThanOrEqualTo(1e-3);
        assertThat(error(x, Exact.fit(a, b, damping), rows.equations.columnNorms()))
            .isLessThan(10 * result.errorEstimate());
      }
    }
  }

  @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
  void convergedSingularValuesAreRight(
      @ForAll Kind kind,
      @ForAll @IntRange(max = 14) int digits,
      @ForAll boolean formsGram,
      @ForAll long seed) {
    double[][] a = draw(kind, digits, new SplittableRandom(seed));
    try (LocalRows rows = new LocalRows(a, new double[a.length], formsGram)) {
      var svd = new DeflatedSvd(rows.equations, Math.min(a.length, a[0].length), Eigensolver::of);
      assertThat(svd.outcome == Outcome.CONVERGED || (digits > 3 && kind != Kind.PLAIN)).isTrue();
      for (int k = 0; k < svd.values.size() && svd.outcome == Outcome.CONVERGED; k++) {
        double value = svd.values.get(k);
        // A zero says that the columns are dependent within their own rounding.
        double rounding =
            1e-14 * Vectors.norm(Vectors.times(rows.equations.columnNorms(), svd.vectors.get(k)))
                + 1e-30 * svd.values.getFirst();
        assertThat(Exact.valuesAbove(a, value == 0 ? rounding : 1.001 * value))
            .isLessThanOrEqualTo(k);
        assertThat(value == 0 || Exact.valuesAbove(a, 0.999 * value) > k).isTrue();
      }
    }
  }
}
