package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.solver.DenseReference.error;
import static org.sparsetune.solver.DenseReference.shuffled;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import org.sparsetune.Backend;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.DenseComplex;
import org.sparsetune.DenseComplex.Kind;
import org.sparsetune.Options;

/**
 * Random complex matrices, under random orderings and on every back end, beside dense references.
 */
@PropertyDefaults(tries = 100, shrinking = ShrinkingMode.OFF)
class ComplexDirectProperties {
  private static final String SEED = "1";

  private static final class Draw {
    final Random random;
    final Kind kind;
    final int n;

    Draw(long seed, Kind kind) {
      random = new Random(new SplittableRandom(seed).nextLong());
      this.kind = kind;
      // A few are large enough for fronts of several blocks and tiles.
      n = 1 + random.nextInt(random.nextInt(25) == 0 ? 250 : 50);
    }

    double[] vector() {
      return random.doubles(2L * n, -1, 1).toArray();
    }

    int[] order() {
      return shuffled(n, new SplittableRandom(random.nextLong()));
    }

    /** Has small and missing diagonal entries, so that it needs every kind of pivot. */
    DenseComplex regular() {
      DenseComplex a = DenseComplex.random(n, n, (2.0 + random.nextInt(6)) / n, kind, random);
      int[] partner = order();
      double share = random.nextDouble();
      for (int i = 0; i < n; i++) {
        double size = random.nextDouble() < share ? 2 : 1e-6 * random.nextInt(2);
        set(a, i, i, size * random.nextGaussian(), size * random.nextGaussian());
        set(a, i, partner[i], 1 + random.nextDouble(), random.nextGaussian());
      }
      return a;
    }

    private void set(DenseComplex a, int i, int j, double re, double im) {
      a.re()[i][j] = re;
      a.im()[i][j] = kind == Kind.HERMITIAN && i == j ? 0 : im;
      if (kind != Kind.GENERAL && i != j) {
        a.re()[j][i] = re;
        a.im()[j][i] = kind == Kind.HERMITIAN ? -im : im;
      }
    }

    /** Returns a product of tall matrices with small whole entries, whose rank is exact. */
    DenseComplex ofRank(int rank) {
      DenseComplex left = tall(rank);
      return product(
          left,
          (kind == Kind.GENERAL ? tall(rank) : left).transposed(kind == Kind.HERMITIAN ? -1 : 1));
    }

    private DenseComplex tall(int rank) {
      DenseComplex tall = DenseComplex.zeros(n, rank);
      int[] rows = order();
      for (int i = 0; i < n; i++) {
        tall.im()[rows[i]][random.nextInt(rank)] = 1;
        tall.re()[rows[i]][i % rank] = 4;
        tall.im()[rows[i]][i % rank] = random.nextInt(5) - 2;
      }
      return tall;
    }

    DirectSolver.Builder builder(ComplexMatrix matrix) {
      Backend backend = List.of(Backend.values()).get(random.nextInt(Backend.values().length));
      return DirectSolver.builder(matrix).options(Options.defaults().backend(backend));
    }

    DirectSolver solver(DenseComplex a) {
      try (ComplexMatrix matrix = a.sparse()) {
        DirectSolver.Builder builder = builder(matrix);
        return (random.nextBoolean() ? builder : builder.ordering(order())).factorise();
      }
    }
  }

  private static DenseComplex ofColumns(int rows, int cols, IntFunction<double[]> column) {
    DenseComplex a = DenseComplex.zeros(rows, cols);
    for (int j = 0; j < cols; j++) {
      double[] values = column.apply(j);
      for (int i = 0; i < rows; i++) {
        a.re()[i][j] = values[2 * i];
        a.im()[i][j] = values[2 * i + 1];
      }
    }
    return a;
  }

  private static double[] unit(int length, int place) {
    double[] x = new double[length];
    x[place] = 1;
    return x;
  }

  private static DenseComplex product(DenseComplex a, DenseComplex b) {
    return ofColumns(a.rows(), b.cols(), j -> a.times(b.times(unit(2 * b.cols(), 2 * j))));
  }

  /** Returns the columns of the real matrix of twice the size. */
  private static double[][] realForm(DenseComplex a) {
    double[][] columns = new double[2 * a.cols()][];
    Arrays.setAll(columns, k -> a.times(unit(columns.length, k)));
    return columns;
  }

  /** Skips the draw if the matrix is nearly singular. */
  private static DenseComplex inverse(DenseComplex a) {
    double[][] real = realForm(a);
    Assume.that(DenseReference.condition(real) < 1e6);
    double[][] columns = DenseReference.inverse(real);
    return ofColumns(a.rows(), a.cols(), j -> columns[2 * j]);
  }

  private static double norm(DenseComplex a) {
    return IntStream.range(0, a.cols())
        .mapToDouble(
            j ->
                IntStream.range(0, a.rows())
                    .mapToDouble(i -> Math.hypot(a.re()[i][j], a.im()[i][j]))
                    .sum())
        .max()
        .orElseThrow();
  }

  /** Returns the logarithm of the determinant's size, and its argument, by Gaussian elimination. */
  private static double[] determinant(DenseComplex a) {
    DenseComplex u = a.plus(0, 0, a);
    double[][] re = u.re();
    double[][] im = u.im();
    double[] found = new double[2];
    for (int k = 0; k < a.rows(); k++) {
      int column = k;
      int best =
          IntStream.range(k, a.rows())
              .boxed()
              .max(Comparator.comparingDouble(i -> Math.hypot(re[i][column], im[i][column])))
              .orElseThrow();
      Collections.swap(Arrays.asList(re), k, best);
      Collections.swap(Arrays.asList(im), k, best);
      double square = re[k][k] * re[k][k] + im[k][k] * im[k][k];
      found[0] += Math.log(square) / 2;
      found[1] += Math.atan2(im[k][k], re[k][k]) + (best == k ? 0 : Math.PI);
      for (int i = k + 1; i < a.rows(); i++) {
        double s = (re[i][k] * re[k][k] + im[i][k] * im[k][k]) / square;
        double t = (im[i][k] * re[k][k] - re[i][k] * im[k][k]) / square;
        for (int j = k + 1; j < a.rows(); j++) {
          re[i][j] -= s * re[k][j] - t * im[k][j];
          im[i][j] -= s * im[k][j] + t * re[k][j];
        }
      }
    }
    return found;
  }

  @Property(seed = SEED, tries = 200)
  void solvesWithTheMatrixItsTransposeAndItsAdjoint(@ForAll long seed, @ForAll Kind kind) {
    Draw draw = new Draw(seed, kind);
    DenseComplex a = draw.regular();
    inverse(a);
    double[][] expected =
        new double[1 + (draw.random.nextBoolean() ? 0 : draw.random.nextInt(30))][];
    Arrays.setAll(expected, _ -> draw.vector());
    try (DirectSolver solver = draw.solver(a)) {
      check(solver::solve, a, expected);
      check(solver::solveTransposed, a.transposed(1), expected);
      check(solver::solveAdjoint, a.transposed(-1), expected);
    }
  }

  /** Refinement could hide wrong factors, so it may take no more than a step. */
  private static void check(
      BiFunction<double[][], double[][], List<SolveResult>> solver,
      DenseComplex a,
      double[][] expected) {
    double[][] x = Arrays.stream(expected).map(a::times).toArray(double[][]::new);
    assertThat(solver.apply(x, x))
        .allMatch(result -> result.converged() && result.iterations() <= 1);
    for (int k = 0; k < x.length; k++) {
      assertThat(error(x[k], expected[k])).isLessThan(1e-7);
    }
  }

  @Property(seed = SEED, tries = 200)
  void knowsTheDeterminantConditionInverseAndInertia(@ForAll long seed, @ForAll Kind kind) {
    Draw draw = new Draw(seed, kind);
    DenseComplex a = draw.regular();
    DenseComplex inverse = inverse(a);
    double condition = norm(a) * norm(inverse);
    double[] determinant = determinant(a);
    double[] diagonal = new double[2 * draw.n];
    Arrays.setAll(diagonal, k -> (k % 2 == 0 ? inverse.re() : inverse.im())[k / 2][k / 2]);
    try (DirectSolver solver = draw.solver(a)) {
      assertThat(solver.logDeterminant()).isCloseTo(determinant[0], within(1e-6));
      double phase = solver.determinantPhase();
      assertThat(phase).isBetween(-Math.PI, Math.PI);
      assertThat(Math.cos(phase)).isCloseTo(Math.cos(determinant[1]), within(1e-6));
      assertThat(Math.sin(phase)).isCloseTo(Math.sin(determinant[1]), within(1e-6));
      assertThat(solver.conditionEstimate()).isBetween(condition / 10, condition * 1.001);
      assertThat(solver.inverseDiagonal()).containsExactly(diagonal, within(1e-8 * condition));
      if (kind == Kind.HERMITIAN) {
        // The real form has each eigenvalue twice.
        int negative = DenseReference.inertia(realForm(a)).negative() / 2;
        assertThat(solver.inertia()).isEqualTo(new Inertia(draw.n - negative, negative, 0));
        assertThat(solver.determinantSign()).isEqualTo(negative % 2 == 0 ? 1 : -1);
      }
    }
  }

  @Property(seed = SEED)
  void findsTheRankAndSolvesWhatHasSolutions(@ForAll long seed, @ForAll Kind kind) {
    Draw draw = new Draw(seed, kind);
    Assume.that(draw.n > 1 && draw.n < 100);
    int nullity = 1 + draw.random.nextInt(draw.n / 2);
    DenseComplex a = draw.ofRank(draw.n - nullity);
    try (DirectSolver solver = draw.solver(a)) {
      int[] free = solver.freeUnknowns();
      assertThat(free).hasSize(nullity);
      assertThat(solver.determinantPhase()).isNaN();
      double[] x = new double[2 * draw.n];
      double[] b = a.times(draw.vector());
      solver.solve(b, x).orThrow();
      assertThat(error(a.times(x), b)).isLessThan(1e-8);
      b = a.transposed(-1).times(draw.vector());
      solver.solveAdjoint(b, x).orThrow();
      assertThat(error(a.transposed(-1).times(x), b)).isLessThan(1e-8);
      SolveResult outside = solver.solve(draw.vector(), x);
      assertThat(outside.outcome()).isEqualTo(Outcome.SINGULAR);
      assertThat(outside.note()).containsPattern("unknowns? " + free[0] + "\\b");
    }
  }

  /** The inverse of a Schur complement is a block of the matrix's inverse. */
  @Property(seed = SEED)
  void givesTheSchurComplement(@ForAll long seed, @ForAll Kind kind) {
    Draw draw = new Draw(seed, kind);
    DenseComplex a = draw.regular();
    DenseComplex inverse = inverse(a);
    int[] kept = Arrays.copyOf(draw.order(), 1 + draw.random.nextInt(Math.min(draw.n, 10)));
    DenseComplex block =
        new DenseComplex(
            kept.length,
            kept.length,
            DenseReference.block(inverse.re(), kept, kept),
            DenseReference.block(inverse.im(), kept, kept));
    double[] expected = inverse(block).entries();
    Assume.that(determinant(block)[0] > -20 && DenseReference.largest(expected) < 1e4);
    try (ComplexMatrix matrix = a.sparse()) {
      double[][] rows = draw.builder(matrix).schurComplement(kept);
      double[] found = Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
      assertThat(found).containsExactly(expected, within(1e-5));
    }
  }

  /** The samples for all unit vectors are the columns of a root of the inverse. */
  @Property(seed = SEED, tries = 20)
  void samplesHaveTheInverseAsCovariance(@ForAll long seed) {
    Draw draw = new Draw(seed, Kind.HERMITIAN);
    DenseComplex a = draw.ofRank(draw.n);
    try (DirectSolver solver = draw.solver(a)) {
      assertThat(solver.explanation().kind()).isEqualTo(DirectExplanation.Kind.CHOLESKY);
      DenseComplex root =
          ofColumns(
              draw.n,
              draw.n,
              k -> {
                double[] x = unit(2 * draw.n, 2 * k);
                solver.sample(x, x);
                return x;
              });
      assertThat(error(product(root, root.transposed(-1)).entries(), inverse(a).entries()))
          .isLessThan(1e-9);
    }
  }

  @Property(seed = SEED)
  void anUpdateMayChangeTheSymmetry(@ForAll long seed, @ForAll Kind first, @ForAll Kind second) {
    Draw draw = new Draw(seed, second);
    Assume.that(draw.n < 100);
    DenseComplex next = draw.regular();
    inverse(next);
    double[] expected = draw.vector();
    double[] x = new double[expected.length];
    try (ComplexMatrix matrix =
            DenseComplex.random(draw.n, draw.n, 1, first, draw.random).sparse();
        ComplexMatrix changed = matrix.withValues(next.entries());
        DirectSolver solver = draw.builder(matrix).factorise()) {
      solver.solveAdjoint(expected, x);
      if (draw.random.nextBoolean()) {
        solver.update(changed);
      } else {
        solver.update(next.entries());
      }
      check(solver::solve, next, new double[][] {expected});
      check(solver::solveAdjoint, next.transposed(-1), new double[][] {expected});
    }
  }

  /** The matrix fills into fronts of several tiles, which the threads share. */
  @Property(seed = SEED)
  void hasTheSameBitsOnAnyNumberOfThreads(@ForAll Kind kind) {
    Random random = new Random(1);
    DenseComplex a = DenseComplex.random(900, 900, 0.02, kind, random);
    double[] expected = random.doubles(2L * a.rows()).toArray();
    double[][] x = new double[2][expected.length];
    try (ComplexMatrix matrix = a.sparse()) {
      for (int k = 0; k < x.length; k++) {
        try (DirectSolver solver = DirectSolver.of(matrix, Options.defaults().threads(1 + 4 * k))) {
          solver.solve(a.times(expected), x[k]).orThrow();
        }
      }
    }
    assertThat(x[1]).isEqualTo(x[0]);
    assertThat(error(x[0], expected)).isLessThan(1e-8);
  }

  @Example
  void refusesWhatHasNoComplexMeaning() {
    try (ComplexMatrix matrix =
            DenseComplex.random(3, 3, 1, Kind.SYMMETRIC, new Random(1)).sparse();
        CsrMatrix real = matrix.real();
        DirectSolver ofReal = DirectSolver.of(real);
        DirectSolver solver = DirectSolver.of(matrix)) {
      double[] x = new double[6];
      assertThatIllegalStateException()
          .isThrownBy(solver::inertia)
          .withMessageContaining("Hermitian");
      assertThatIllegalStateException()
          .isThrownBy(() -> solver.sample(x, x))
          .withMessageContaining("Hermitian");
      assertThatIllegalStateException()
          .isThrownBy(solver::determinantSign)
          .withMessageContaining("determinantPhase");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> solver.solve(new double[3], x))
          .withMessageContaining("needs a real and an imaginary part for each row");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> solver.update(real))
          .withMessageContaining("the new matrix is real");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ofReal.update(matrix))
          .withMessageContaining("the new matrix is complex");
      assertThat(solver.solve(new double[] {0, 0, 0, Double.NaN, 0, 0}, x).note())
          .isEqualTo("b has NaN in row 1");
      double[] values = new double[18];
      values[11] = Double.NaN;
      assertThatIllegalArgumentException()
          .isThrownBy(() -> solver.update(values))
          .withMessageContaining("NaN in row 1, column 2");
    }
  }
}
