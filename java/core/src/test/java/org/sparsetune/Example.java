package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.internal.matrix.Csr;

/** A small matrix as sorted maps, with products too plain to be wrong. */
@SuppressWarnings("exports") // only tests in other packages use it
public record Example(String name, int cols, List<TreeMap<Integer, Double>> entries) {
  /** Takes dense rows, and stores all but their zeros. */
  public static Example of(double[]... dense) {
    Example example = empty("dense", dense.length, dense[0].length);
    for (int i = 0; i < dense.length; i++) {
      for (int j = 0; j < dense[i].length; j++) {
        if (dense[i][j] != 0) {
          example.put(i, j, dense[i][j]);
        }
      }
    }
    return example;
  }

  static Example empty(String name, int rows, int cols) {
    return new Example(
        name, cols, Stream.generate(TreeMap<Integer, Double>::new).limit(rows).toList());
  }

  /** Ignores a place outside the matrix. */
  void put(int row, int column, double value) {
    if (row >= 0 && row < rows() && column >= 0 && column < cols) {
      entries.get(row).put(column, value);
    }
  }

  public Example map(DoubleUnaryOperator change) {
    Example changed = empty(name, rows(), cols);
    IntStream.range(0, rows())
        .forEach(
            i ->
                entries
                    .get(i)
                    .forEach((j, value) -> changed.put(i, j, change.applyAsDouble(value))));
    return changed;
  }

  public double[] transposedTimes(double[] x) {
    double[] y = new double[cols];
    IntStream.range(0, rows()).forEach(i -> entries.get(i).forEach((j, v) -> y[j] += v * x[i]));
    return y;
  }

  /** Returns a square matrix with all of these rows, and up to 9,000 of the columns. */
  public Example squared() {
    int side = Math.max(rows(), Math.min(cols, 9000));
    Example square = empty(name, side, side);
    IntStream.range(0, rows()).forEach(i -> entries.get(i).forEach((j, v) -> square.put(i, j, v)));
    return square;
  }

  /** Returns the values row by row. */
  public double[] values() {
    return entries.stream()
        .flatMap(row -> row.values().stream())
        .mapToDouble(value -> value)
        .toArray();
  }

  public int rows() {
    return entries.size();
  }

  public CsrMatrix matrix() {
    CsrMatrix.Builder builder = CsrMatrix.builder(rows(), cols);
    for (int i = 0; i < rows(); i++) {
      for (Map.Entry<Integer, Double> entry : entries.get(i).entrySet()) {
        builder.add(i, entry.getKey(), entry.getValue());
      }
    }
    return builder.build();
  }

  public Csr storage() {
    return matrix().borrow();
  }

  /** The textbook loop. It is exact for the small whole numbers of most tests. */
  public double[] times(double[] x) {
    double[] y = new double[rows()];
    for (int i = 0; i < y.length; i++) {
      for (Map.Entry<Integer, Double> entry : entries.get(i).entrySet()) {
        y[i] += entry.getValue() * x[entry.getKey()];
      }
    }
    return y;
  }

  /** Asserts that y is the exact product, to within the rounding of some order of summation. */
  public void assertRounded(double[] x, double[] y) {
    for (int i = 0; i < y.length; i++) {
      BigDecimal sum = BigDecimal.ZERO;
      double size = 0;
      for (Map.Entry<Integer, Double> entry : entries.get(i).entrySet()) {
        sum = sum.add(new BigDecimal(entry.getValue()).multiply(new BigDecimal(x[entry.getKey()])));
        size += Math.abs(entry.getValue() * x[entry.getKey()]);
      }
      double tolerance = (entries.get(i).size() + 1) * Math.ulp(1.0) * size;
      assertThat(y[i]).as("row %d of %s", i, this).isCloseTo(sum.doubleValue(), within(tolerance));
    }
  }

  @Override
  public String toString() {
    return "%s, %d x %d".formatted(name, rows(), cols);
  }
}
