package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.AlgebraProperties.assertSame;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.Submatrix;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;

/** Each operation against textbook loops over sorted maps, which sum in the same order. */
class AlgebraProperties {
  @Provide
  Arbitrary<Example> matrices() {
    return Arbitraries.oneOf(Examples.exact(), Examples.real());
  }

  /** Returns a matrix with a few entries in most rows. Some rows repeat the columns before them. */
  static Example scattered(int rows, int cols, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Example example = Example.empty("scattered", rows, cols);
    for (int row = 0; row < rows && cols > 0; row++) {
      int[] columns =
          row > 0 && random.nextInt(3) == 0
              ? example.entries().get(row - 1).keySet().stream().mapToInt(j -> j).toArray()
              : random.ints(random.nextInt(6), 0, cols).toArray();
      for (int column : columns) {
        example.put(row, column, random.nextInt(-9, 10));
      }
    }
    return example;
  }

  static Example product(Example a, Example b) {
    Example c = Example.empty("product", a.rows(), b.cols());
    for (int i = 0; i < a.rows(); i++) {
      TreeMap<Integer, Double> row = c.entries().get(i);
      a.entries()
          .get(i)
          .forEach(
              (k, u) -> b.entries().get(k).forEach((j, v) -> row.merge(j, u * v, Double::sum)));
    }
    return c;
  }

  static Example transposed(Example a) {
    Example t = Example.empty("transpose", a.cols(), a.rows());
    IntStream.range(0, a.rows()).forEach(i -> a.entries().get(i).forEach((j, v) -> t.put(j, i, v)));
    return t;
  }

  /**
   * Compares the shape, each row's columns in order, and its values, but not the sign of a zero.
   */
  static void assertSame(CsrMatrix actual, Example expected) {
    try (actual) {
      assertThat(new int[] {actual.rows(), actual.cols()})
          .containsExactly(expected.rows(), expected.cols());
      for (int row = 0; row < expected.rows(); row++) {
        int[] columns = new int[actual.rowLength(row)];
        double[] values = new double[columns.length];
        actual.copyRow(row, columns, values, 0);
        TreeMap<Integer, Double> wanted = expected.entries().get(row);
        assertThat(columns).isEqualTo(wanted.keySet().stream().mapToInt(j -> j).toArray());
        assertThat(Arrays.stream(values).map(v -> v + 0).toArray())
            .isEqualTo(wanted.values().stream().mapToDouble(v -> v + 0).toArray());
      }
    }
  }

  private static void assertSame(Csr actual, Example expected) {
    assertSame(new CsrMatrix(actual), expected);
  }

  @Property(tries = 60, seed = "1")
  void productsAreThoseOfTheTextbook(
      @ForAll("matrices") Example a,
      @ForAll @IntRange(min = 1, max = 5) int threads,
      @ForAll long seed) {
    Example b = scattered(a.cols(), seed % 3 == 0 ? 50_000_000 : (int) (seed & 511), seed);
    assertSame(Product.of(a.storage(), b.storage(), threads), product(a, b));
    Example left = scattered((int) (seed & 63), a.rows(), seed);
    assertSame(Product.of(left.storage(), a.storage(), threads), product(left, a));
  }

  @Property(tries = 30, seed = "1")
  void repeatedProductsTakeNewValues(@ForAll("matrices") Example any, @ForAll long seed) {
    Example a = any.squared().map(v -> Math.rint(v % 100));
    Example p = scattered(a.rows(), 1 + (int) (seed & 127), seed);
    try (RepeatedProduct galerkin = RepeatedProduct.galerkin();
        RepeatedProduct times = RepeatedProduct.times()) {
      for (int step = 0; step < 2; step++) {
        assertSame(galerkin.of(a.matrix(), p.matrix()), product(transposed(p), product(a, p)));
        assertSame(times.of(a.matrix(), p.matrix()), product(a, p));
        a = a.map(v -> 3 - v);
        p = p.map(v -> 2 * v + 1);
      }
    }
  }

  @Property(tries = 60, seed = "1")
  void transposesAndSumsAreThoseOfTheTextbook(
      @ForAll("matrices") Example a,
      @ForAll @IntRange(min = 1, max = 5) int threads,
      @ForAll long seed) {
    assertSame(Transpose.of(a.storage(), threads), transposed(a));
    Example b = seed % 2 == 0 ? a.map(v -> v + 1) : scattered(a.rows(), a.cols(), seed);
    Example sum = a.map(v -> v);
    for (int i = 0; i < a.rows(); i++) {
      TreeMap<Integer, Double> row = sum.entries().get(i);
      b.entries().get(i).forEach((j, v) -> row.merge(j, -0.3 * v, Double::sum));
    }
    assertSame(Sum.of(a.storage(), -0.3, b.storage(), threads), sum);
  }

  @Property(tries = 40, seed = "1")
  void scalingsAndRowSumsAreThoseOfTheTextbook(@ForAll("matrices") Example a, @ForAll long seed) {
    double[] r = Examples.wholeVector(a.rows(), seed);
    double[] c = Examples.wholeVector(a.cols(), seed + 1);
    Example scaled = a.map(v -> v);
    IntStream.range(0, a.rows())
        .forEach(i -> scaled.entries().get(i).replaceAll((j, v) -> v * (r[i] * c[j])));
    assertSame(a.matrix().scaled(r, c), scaled);
    assertSame(a.matrix().scaled(0.1), a.map(v -> 0.1 * v));
    double[] ones = DoubleStream.generate(() -> 1).limit(a.cols()).toArray();
    assertThat(a.matrix().rowSums()).isEqualTo(a.times(ones));
  }

  private static Example picked(Example a, int[] rows, int[] columns) {
    Example picked = Example.empty("picked", rows.length, columns.length);
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < columns.length; j++) {
        Double value = a.entries().get(rows[i]).get(columns[j]);
        if (value != null) {
          picked.put(i, j, value);
        }
      }
    }
    return picked;
  }

  @Property(tries = 40, seed = "1")
  void submatricesTakeAnyOrderAndRepeats(
      @ForAll("matrices") Example a,
      @ForAll @IntRange(min = 1, max = 5) int threads,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] rows = a.rows() == 0 ? new int[0] : random.ints(90, 0, a.rows()).toArray();
    int[] columns = a.cols() == 0 ? new int[0] : random.ints(900, 0, a.cols()).toArray();
    assertSame(Submatrix.of(a.storage(), rows, columns, threads), picked(a, rows, columns));
  }

  @Property(tries = 20, seed = "1")
  void aBreadthFirstOrderPermutes(@ForAll @IntRange(max = 200) int nodes, @ForAll long seed) {
    int side = 1 + (int) (seed & 3);
    Example a = scattered(nodes * side, nodes * side, seed);
    int[] order = BreadthFirst.order(a.storage(), side, 1).oldIndices();
    assertSame(a.matrix().permuted(order), picked(a, order, order));
    assertThat(IntStream.range(0, order.length)).allMatch(i -> order[i] % side == i % side);
  }

  /** The levels are wide enough for the threads to share them. */
  @Property(tries = 6, seed = "29")
  void aBreadthFirstOrderIsTheTextbooksOnAnyThreads(
      @ForAll @IntRange(min = 1, max = 8) int threads, @ForAll long seed) {
    Example a = scattered(6000, 6000, seed);
    Set<Integer> expected = new LinkedHashSet<>();
    for (int root = 0; root < a.rows(); root++) {
      Deque<Integer> waiting = new ArrayDeque<>(expected.add(root) ? List.of(root) : List.of());
      while (!waiting.isEmpty()) {
        for (int column : a.entries().get(waiting.remove()).keySet()) {
          if (expected.add(column)) {
            waiting.add(column);
          }
        }
      }
    }
    assertThat(BreadthFirst.order(a.storage(), 1, threads).oldIndices())
        .isEqualTo(expected.stream().mapToInt(Integer::intValue).toArray());
  }

  @Property(tries = 40, seed = "1")
  void symmetryIsSeenAndOneEntryRefutesIt(
      @ForAll @IntRange(min = 2, max = 300) int rows, @ForAll long seed) {
    Example half = scattered(rows, rows, seed);
    Example a = product(half, transposed(half));
    assertThat(a.matrix().isSymmetric()).isTrue();
    int row = Math.floorMod(seed, rows);
    a.entries().get(row).merge((row + 1) % rows, 0.5, Double::sum);
    assertThat(a.matrix().isSymmetric()).isFalse();
    assertThat(a.matrix().isSymmetric(1e-6)).isFalse();
  }

  @Property(tries = 40, seed = "1")
  void boundaryValuesKeepTheSolutionAndTheSymmetry(
      @ForAll @IntRange(min = 1, max = 200) int rows, @ForAll long seed) {
    Example half = scattered(rows, rows, seed);
    Example a = product(half, transposed(half));
    double[] x = Examples.wholeVector(rows, seed);
    double[] b = a.times(x);
    int[] fixed = new SplittableRandom(seed).ints(1 + rows / 4, 0, rows).toArray();
    Arrays.stream(fixed).forEach(i -> b[i] = 77);
    double[] values = Arrays.stream(fixed).mapToDouble(i -> x[i]).toArray();
    try (CsrMatrix held = a.matrix().withBoundaryValues(fixed, values, b);
        Plan plan = Plan.tune(held)) {
      double[] product = new double[rows];
      plan.multiply(x, product);
      assertThat(product).containsExactly(b, within(0.0));
      assertThat(held.isSymmetric()).isTrue();
      for (int i : fixed) {
        assertThat(held.rowSums()[i]).isEqualTo(held.get(i, i)).isNotZero();
      }
    }
  }
}
