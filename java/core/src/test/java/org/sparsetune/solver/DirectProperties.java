package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.DenseReference.block;
import static org.sparsetune.solver.DenseReference.error;
import static org.sparsetune.solver.DenseReference.product;
import static org.sparsetune.solver.DenseReference.random;
import static org.sparsetune.solver.DenseReference.scaled;
import static org.sparsetune.solver.DenseReference.shuffled;
import static org.sparsetune.solver.DenseReference.sparse;
import static org.sparsetune.solver.DenseReference.times;
import static org.sparsetune.solver.DenseReference.transposed;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

/** Random matrices in bad units, under random orderings and on every back end, beside EJML. */
@PropertyDefaults(tries = 150, shrinking = ShrinkingMode.OFF)
class DirectProperties {
  private static final String SEED = "1";
  private static final double EPSILON = Math.ulp(1.0);

  enum Form {
    DEFINITE,
    INDEFINITE,
    UNSYMMETRIC
  }

  /** One draw of sizes, units and settings. */
  static final class Draw {
    final SplittableRandom random;
    final Form form;
    final int n;
    final double[] rows;
    final double[] columns;

    Draw(long seed, Form form) {
      random = new SplittableRandom(seed);
      this.form = form;
      // A few are large enough for fronts of several blocks and tiles.
      n = 1 + random.nextInt(random.nextInt(15) == 0 ? 420 : 60);
      int decades = random.nextBoolean() ? 0 : 10;
      rows = units(decades);
      columns = form == Form.UNSYMMETRIC ? units(decades) : rows;
    }

    private double[] units(int decades) {
      return random.doubles(n, -1, 1).map(power -> Math.pow(10, decades * power)).toArray();
    }

    double[] vector(int length) {
      return random.doubles(length, -1, 1).toArray();
    }

    double[] signs(int count) {
      return random.doubles(count).map(r -> form == Form.DEFINITE || r < 0.5 ? 1 : -1).toArray();
    }

    /** Has small and missing diagonal entries, unless it is definite. */
    double[][] regular() {
      double[][] a = random(n, n, 1 + random.nextInt(5), random);
      if (form == Form.DEFINITE) {
        return ofRank(n);
      }
      int[] partner = shuffled(n, random);
      double share = random.nextDouble();
      for (int i = 0; i < n; i++) {
        a[i][i] = random.nextDouble() < share ? random.nextGaussian() : 1e-6 * a[i][i];
        a[i][partner[i]] += 1 + random.nextDouble();
      }
      for (int i = 0; i < n && form == Form.INDEFINITE; i++) {
        for (int j = 0; j < i; j++) {
          a[i][j] += a[j][i];
          a[j][i] = a[i][j];
        }
      }
      return a;
    }

    /** Its eigenvalues or singular values are far from zero, except those that should be zero. */
    double[][] ofRank(int rank) {
      double[][] left = tall(rank);
      return product(left, signs(rank), form == Form.UNSYMMETRIC ? tall(rank) : left);
    }

    double[][] tall(int rank) {
      double[][] tall = random(n, rank, 2, random);
      // A product of two tiny entries would be a link so weak that it puts the rank in doubt.
      for (double[] row : tall) {
        Arrays.setAll(row, k -> 0.8 * row[k] + 0.2 * Math.signum(row[k]));
      }
      int[] order = shuffled(n, random);
      for (int k = 0; k < rank; k++) {
        tall[order[k]][k] = 3;
      }
      return tall;
    }

    DirectSolver.Builder builder(CsrMatrix matrix) {
      Backend backend = List.of(Backend.values()).get(random.nextInt(Backend.values().length));
      return DirectSolver.builder(matrix).options(Options.defaults().backend(backend));
    }

    DirectSolver solver(double[][] a) {
      try (CsrMatrix matrix = sparse(scaled(rows, a, columns))) {
        DirectSolver.Builder builder = builder(matrix);
        return (random.nextBoolean() ? builder : builder.ordering(shuffled(n, random))).factorise();
      }
    }
  }

  private static double[] entrywise(double[] x, double[] scales) {
    return IntStream.range(0, x.length).mapToDouble(i -> x[i] * scales[i]).toArray();
  }

  @Property(seed = SEED)
  void solvesForOneOrManyAndTransposed(@ForAll long seed, @ForAll Form form) {
    Draw draw = new Draw(seed, form);
    double[][] a = draw.regular();
    double condition = DenseReference.condition(a);
    Assume.that(condition < 1e7);
    int count = 1 + (draw.random.nextBoolean() ? 0 : draw.random.nextInt(30));
    boolean isTransposed = draw.random.nextBoolean();
    double[][] expected = new double[count][];
    double[][] x = new double[count][];
    for (int k = 0; k < count; k++) {
      expected[k] = draw.vector(draw.n);
      double[] b = times(isTransposed ? transposed(a) : a, expected[k]);
      x[k] = entrywise(b, isTransposed ? draw.columns : draw.rows);
    }
    try (DirectSolver solver = draw.solver(a)) {
      List<SolveResult> results = isTransposed ? solver.solveTransposed(x, x) : solver.solve(x, x);
      assertThat(results).hasSize(count).allMatch(SolveResult::converged);
      for (int k = 0; k < count; k++) {
        double[] found = entrywise(x[k], isTransposed ? draw.rows : draw.columns);
        assertThat(error(found, expected[k])).isLessThan(1e-9 * condition);
      }
      assertThat(solver.freeUnknowns()).isEmpty();
    }
  }

  @Property(seed = SEED)
  void knowsTheDeterminantInertiaAndInverse(@ForAll long seed, @ForAll Form form) {
    Draw draw = new Draw(seed, form);
    double[][] a = draw.regular();
    double condition = DenseReference.condition(a);
    Assume.that(condition < 1e6);
    double[] units = entrywise(draw.rows, draw.columns);
    double[] determinant = DenseReference.determinant(a);
    double[][] inverse = DenseReference.inverse(a);
    try (DirectSolver solver = draw.solver(a)) {
      assertThat(solver.determinantSign()).isEqualTo((int) Math.round(determinant[0]));
      assertThat(solver.logDeterminant())
          .isCloseTo(determinant[1] + Arrays.stream(units).map(Math::log).sum(), within(1e-5));
      assertThat(entrywise(solver.inverseDiagonal(), units))
          .containsExactly(
              IntStream.range(0, draw.n).mapToDouble(i -> inverse[i][i]).toArray(),
              within(1e-8 * condition));
      if (form != Form.UNSYMMETRIC) {
        assertThat(solver.inertia()).isEqualTo(DenseReference.inertia(a));
      }
    }
  }

  @Property(seed = SEED)
  void estimatesTheConditionFromBelow(@ForAll long seed, @ForAll Form form) {
    double[][] a = new Draw(seed, form).regular();
    double condition = DenseReference.condition(a);
    Assume.that(condition < 1e8);
    try (CsrMatrix matrix = sparse(a);
        DirectSolver solver = DirectSolver.of(matrix)) {
      assertThat(solver.conditionEstimate()).isBetween(condition / 10, condition * 1.001);
    }
  }

  @Property(seed = SEED, tries = 300)
  void findsTheRankAndSolvesWhatHasSolutions(@ForAll long seed, @ForAll Form form) {
    Draw draw = new Draw(seed, form);
    Assume.that(draw.n > 1);
    int nullity = 1 + draw.random.nextInt(draw.random.nextBoolean() ? 1 : draw.n / 2);
    double[][] a = draw.ofRank(draw.n - nullity);
    try (DirectSolver solver = draw.solver(a)) {
      int[] free = solver.freeUnknowns();
      assertThat(free).hasSize(nullity).doesNotHaveDuplicates();
      assertThat(solver.determinantSign()).isZero();
      if (form != Form.UNSYMMETRIC) {
        assertThat(solver.inertia()).isEqualTo(DenseReference.inertia(a));
      }
      double[] b = times(a, draw.vector(draw.n));
      double[] x = new double[draw.n];
      solver.solve(entrywise(b, draw.rows), x).orThrow();
      assertThat(error(times(a, entrywise(x, draw.columns)), b)).isLessThan(1e-6);

      // Nothing tells the units of an empty row, so b is kept at least as large as 1 there.
      Arrays.setAll(
          b,
          i ->
              draw.random.nextDouble(1, 2)
                  * (DenseReference.largest(a[i]) == 0 ? 1e10 : draw.rows[i]));
      SolveResult outside = solver.solve(b, x);
      assertThat(outside.outcome()).isEqualTo(Outcome.SINGULAR);
      assertThat(outside.note()).containsPattern("unknowns? " + free[0] + "\\b");
    }
  }

  /** The spectrum is drawn with its condition, up to 1e16, and the basis is orthogonal. */
  @Property(seed = SEED, tries = 400)
  void claimsNoMoreThanItKnows(@ForAll long seed, @ForAll Form form) {
    Draw draw = new Draw(seed, form);
    Assume.that(draw.n < 100);
    double decades = draw.random.nextDouble(16);
    double[] spectrum = draw.signs(draw.n);
    boolean isGraded = draw.random.nextBoolean();
    for (int i = 1; i < draw.n; i++) {
      spectrum[i] *= isGraded || i == 1 ? Math.pow(10, -decades / i) : 1;
    }
    double[][] left = orthogonal(draw);
    double[][] a = product(left, spectrum, form == Form.UNSYMMETRIC ? orthogonal(draw) : left);
    double[] expected = draw.vector(draw.n);
    double[] x = new double[draw.n];
    try (DirectSolver solver = draw.solver(a)) {
      SolveResult result = solver.solve(entrywise(times(a, expected), draw.rows), x);
      assertThat(result.converged() || decades > 9).as("%s", result).isTrue();
      if (result.converged() && solver.freeUnknowns().length == 0) {
        double[] inUnits =
            IntStream.range(0, draw.n).mapToDouble(i -> expected[i] / draw.columns[i]).toArray();
        double error = error(x, inUnits);
        assertThat(error).isLessThan(Math.min(1e-2, 1000 * result.errorEstimate()));
      } else {
        assertThat(Math.pow(10, decades) * EPSILON).isGreaterThan(1e-7);
      }
    }
  }

  private static double[][] orthogonal(Draw draw) {
    double[][] q = new double[draw.n][draw.n];
    Arrays.setAll(q, i -> IntStream.range(0, draw.n).mapToDouble(j -> i == j ? 1 : 0).toArray());
    for (int step = 0; step < 2 * draw.n && draw.n > 1; step++) {
      int[] pair = shuffled(draw.n, draw.random);
      double angle = draw.random.nextDouble(2 * Math.PI);
      for (double[] row : q) {
        double first = row[pair[0]];
        row[pair[0]] = Math.cos(angle) * first - Math.sin(angle) * row[pair[1]];
        row[pair[1]] = Math.sin(angle) * first + Math.cos(angle) * row[pair[1]];
      }
    }
    return q;
  }

  /** An optimiser's matrix [D Aᵀ; A -δI], whose A may repeat rows, has n plus and m minus signs. */
  @Property(seed = SEED)
  void countsTheSignsOfAnInteriorPointMatrix(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int n = 2 + random.nextInt(120);
    int m = 1 + random.nextInt(n + 20);
    double[][] constraints = random(m, n, 3, random);
    constraints[random.nextInt(m)] = constraints[0];
    double delta = Math.pow(10, -random.nextInt(9));
    double[][] a = new double[n + m][n + m];
    for (int i = 0; i < n + m; i++) {
      a[i][i] = i < n ? Math.pow(10, random.nextDouble(-6, 6)) : -delta;
      for (int j = 0; i >= n && j < n; j++) {
        a[i][j] = constraints[i - n][j];
        a[j][i] = a[i][j];
      }
    }
    try (CsrMatrix matrix = sparse(a);
        DirectSolver solver = DirectSolver.of(matrix)) {
      assertThat(solver.inertia()).isEqualTo(new Inertia(n, m, 0));
    }
  }

  @Property(seed = SEED)
  void givesTheSchurComplement(@ForAll long seed, @ForAll Form form) {
    Draw draw = new Draw(seed, form);
    Assume.that(draw.n > 1);
    double[][] a = draw.regular();
    int[] order = shuffled(draw.n, draw.random);
    int[] kept = Arrays.copyOf(order, 1 + draw.random.nextInt(draw.n / 2));
    int[] others = Arrays.copyOfRange(order, kept.length, draw.n);
    double[][] inner = block(a, others, others);
    double condition = DenseReference.condition(inner);
    Assume.that(condition < 1e6);
    double[][] inverse = DenseReference.inverse(inner);
    double[][] beside = block(a, kept, others);
    try (CsrMatrix matrix = sparse(scaled(draw.rows, a, draw.columns))) {
      double[][] complement = draw.builder(matrix).schurComplement(kept);
      for (int j = 0; j < kept.length; j++) {
        double[] column = block(transposed(a), new int[] {kept[j]}, others)[0];
        double[] change = times(beside, times(inverse, column));
        for (int i = 0; i < kept.length; i++) {
          assertThat(complement[i][j] / draw.rows[kept[i]] / draw.columns[kept[j]])
              .isCloseTo(
                  a[kept[i]][kept[j]] - change[i],
                  within(1e-8 * condition * (1 + Math.abs(change[i]))));
        }
      }
    }
  }

  /** The samples for all unit vectors are the columns of a root of the inverse. */
  @Property(seed = SEED, tries = 40)
  void samplesHaveTheInverseAsCovariance(@ForAll long seed) {
    Draw draw = new Draw(seed, Form.DEFINITE);
    double[][] a = draw.regular();
    double[][] samples = new double[draw.n][draw.n];
    try (DirectSolver solver = draw.solver(a)) {
      for (int k = 0; k < draw.n; k++) {
        samples[k][k] = 1;
        solver.sample(samples[k], samples[k]);
        samples[k] = entrywise(samples[k], draw.columns);
      }
    }
    double[][] root = transposed(samples);
    double[][] covariance = product(root, draw.signs(draw.n), root);
    double[][] inverse = DenseReference.inverse(a);
    for (int i = 0; i < draw.n; i++) {
      assertThat(error(covariance[i], inverse[i])).isLessThan(1e-9);
    }
  }

  /** New values may be symmetric where the first were not, and the reverse. */
  @Property(seed = SEED)
  void anUpdateSolvesTheNewSystem(@ForAll long seed, @ForAll Form first, @ForAll Form second) {
    double[][] a = new Draw(seed, first).regular();
    Draw draw = new Draw(seed, second);
    double[][] next = draw.regular();
    double condition = DenseReference.condition(next);
    Assume.that(condition < 1e7);
    CsrMatrix.Builder builder = CsrMatrix.builder(draw.n, draw.n);
    double[] values = new double[draw.n * draw.n];
    int count = 0;
    for (int j = 0; j < draw.n; j++) {
      for (int i = 0; i < draw.n; i++) {
        if (a[i][j] != 0 || next[i][j] != 0) {
          builder.add(i, j, a[i][j]);
          values[count++] = next[i][j];
        }
      }
    }
    double[] expected = draw.vector(draw.n);
    double[] x = new double[draw.n];
    try (CsrMatrix matrix = builder.build();
        CsrMatrix changed = matrix.withValues(Arrays.copyOf(values, count));
        DirectSolver solver = draw.builder(matrix).factorise()) {
      solver.solve(expected, x);
      if (draw.random.nextBoolean()) {
        solver.update(changed);
      } else {
        solver.update(Arrays.copyOf(values, count));
      }
      solver.solve(times(next, expected), x).orThrow();
      assertThat(error(x, expected)).isLessThan(1e-11 * condition);
    }
  }
}
