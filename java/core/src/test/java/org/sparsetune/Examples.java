package org.sparsetune;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Seeded matrices, with the structures that the layouts look for and flaws in them. */
@SuppressWarnings("exports") // only tests in other packages use it
public final class Examples {
  public enum Shape {
    EMPTY,
    ONE_ROW,
    RANDOM,
    HUGE_ROW,
    WIDE_GAPS,
    STENCIL,
    BLOCKS,
    SHARED_COLUMNS,
    DENSE_RUNS,
    POWER_LAW
  }

  /** All but REAL keep a product with small whole numbers exact. */
  public enum Values {
    ONES,
    CONSTANT,
    FEW,
    FLOATS,
    DOUBLES,
    REAL
  }

  private final SplittableRandom random;
  private final Values values;
  private final String name;
  private Example example;

  private Examples(Shape shape, Values values, long seed) {
    this.values = values;
    random = new SplittableRandom(seed);
    name = shape + " of " + values + ", seed " + seed;
  }

  public static Example make(Shape shape, Values values, long seed) {
    Examples maker = new Examples(shape, values, seed);
    maker.fill(shape);
    return maker.example;
  }

  public static Arbitrary<Example> exact() {
    return with(Arbitraries.of(Values.class).filter(values -> values != Values.REAL));
  }

  public static Arbitrary<Example> real() {
    return with(Arbitraries.just(Values.REAL));
  }

  private static Arbitrary<Example> with(Arbitrary<Values> values) {
    return Combinators.combine(Arbitraries.of(Shape.class), values, seeds()).as(Examples::make);
  }

  public static Arbitrary<Options> options() {
    return Combinators.combine(
            Arbitraries.of(Backend.class),
            Arbitraries.integers().between(1, 4),
            Arbitraries.of(1L, 500L, 500L, 1_000_000L),
            Arbitraries.of(true, false, false))
        .as(
            (backend, threads, calls, same) ->
                Options.defaults()
                    .backend(backend)
                    .threads(threads)
                    .expectedCalls(calls)
                    .reproducible(same));
  }

  public static float[] floats(double[] values) {
    float[] narrow = new float[values.length];
    IntStream.range(0, values.length).forEach(i -> narrow[i] = (float) values[i]);
    return narrow;
  }

  public static double[] doubles(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }

  public static Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  /** Returns a square matrix too large for an {@link Example}, which owns its memory alone. */
  public static CsrMatrix band(int rows, int rowLength) {
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(rows, rows);
    SplittableRandom random = new SplittableRandom(1);
    int[] columns = new int[rowLength];
    for (int row = 0; row < rows; row++) {
      for (int k = 0, column = row; k < rowLength; k++, column += random.nextInt(1, 10)) {
        columns[k] = column % rows;
      }
      builder.addRow(columns, random.doubles(rowLength).toArray(), rowLength);
    }
    return builder.build();
  }

  public static double[] wholeVector(int length, long seed) {
    return new SplittableRandom(seed).ints(length, -9, 10).asDoubleStream().toArray();
  }

  public static double[] realVector(int length, long seed) {
    return new SplittableRandom(seed).doubles(length, -1, 1).toArray();
  }

  private double value() {
    return switch (values) {
      case ONES -> 1;
      case CONSTANT -> -2.5;
      case FEW -> new double[] {3, 3, 3, 3, 3, -1, 0.0, -0.0}[random.nextInt(8)];
      case FLOATS -> random.nextInt(-999, 1000);
      case DOUBLES -> random.nextInt(-(1 << 30), 1 << 30);
      case REAL -> random.nextGaussian();
    };
  }

  private void start(int rows, int cols) {
    example = Example.empty(name, rows, cols);
  }

  private void fill(Shape shape) {
    int rows = random.nextInt(1, random.nextBoolean() ? 40 : 700);
    int cols = random.nextInt(3) == 0 ? random.nextInt(1, 700) : rows;
    switch (shape) {
      case EMPTY -> start(random.nextInt(3) * 9, random.nextInt(3) * 9);
      case ONE_ROW -> scatter(1, cols, _ -> cols);
      case RANDOM -> scatter(rows, cols, _ -> random.nextInt(18));
      case HUGE_ROW -> scatter(rows, 9000, row -> row == rows / 2 ? 7000 : random.nextInt(3));
      case WIDE_GAPS -> scatter(rows, 140_000, _ -> random.nextInt(5));
      case STENCIL -> stencil(rows, cols);
      case BLOCKS -> blocks(rows, cols);
      case SHARED_COLUMNS -> sharedColumns(rows, cols);
      case DENSE_RUNS -> denseRuns(Math.min(rows, 40), cols);
      case POWER_LAW -> powerLaw(rows, 3000);
    }
    for (int flaws = shape == Shape.EMPTY ? 0 : random.nextInt(-2, 3); flaws > 0; flaws--) {
      example.put(random.nextInt(example.rows()), random.nextInt(example.cols()), value());
    }
  }

  private void scatter(int rows, int cols, IntUnaryOperator length) {
    start(rows, cols);
    for (int i = 0; i < rows; i++) {
      for (int k = length.applyAsInt(i); k > 0; k--) {
        example.put(i, random.nextInt(cols), value());
      }
    }
  }

  private void putBoth(int row, int column) {
    double value = value();
    example.put(row, column, value);
    example.put(column, row, value);
  }

  private void stencil(int rows, int cols) {
    start(rows, cols);
    int line = random.nextInt(5, 90);
    for (int distance : new int[] {0, 1, 2, random.nextInt(3, 60), random.nextInt(3, 200)}) {
      for (int i = 0; i < rows; i++) {
        if (distance != 1 || i % line != 0) {
          putBoth(i, i - distance);
        }
      }
    }
  }

  private void blocks(int rows, int cols) {
    start(rows, cols);
    int side = random.nextInt(2, 5);
    for (int i = 0; i < rows; i += side) {
      for (int j : new int[] {i, i - side, i - side * random.nextInt(30)}) {
        for (int k = 0; k < side * side; k++) {
          putBoth(i + k / side, j + k % side);
        }
      }
    }
  }

  private void sharedColumns(int rows, int cols) {
    start(rows, cols);
    for (int first = 0; first < rows; first += 16) {
      for (int column : random.ints(9, 0, cols).toArray()) {
        for (int i = first; i < first + 16; i++) {
          example.put(random.nextInt(12) == 0 ? -1 : i, column, value());
        }
      }
    }
  }

  private void denseRuns(int rows, int cols) {
    start(rows, cols);
    for (int i = 0; i < rows; i++) {
      for (int j = random.nextInt(cols), end = j + random.nextInt(200); j < end; j++) {
        example.put(i, random.nextInt(12) == 0 ? -1 : j, value());
      }
    }
  }

  private void powerLaw(int rows, int cols) {
    start(rows, cols);
    for (int k = 12 * rows; k > 0; k--) {
      int row = (int) (rows * Math.pow(random.nextDouble(), 3));
      example.put(row, 7 * (int) (cols * Math.pow(random.nextDouble(), 6)) % cols, value());
    }
  }
}
