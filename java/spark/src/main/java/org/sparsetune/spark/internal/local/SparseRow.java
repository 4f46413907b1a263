package org.sparsetune.spark.internal.local;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row on its way from a source to a block, within one task.
 *
 * @param id null if the row goes by its position
 * @param label null if the row has none
 * @param size the matrix's columns
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too many to copy
public record SparseRow(
    @Nullable Object id, @Nullable Double label, int size, int[] columns, double[] values) {
  /** Leaves out the zeros. */
  public static SparseRow ofDense(double[] dense) {
    int[] columns = new int[dense.length];
    double[] values = new double[dense.length];
    int length = 0;
    for (int j = 0; j < dense.length; j++) {
      columns[length] = j;
      values[length] = dense[j];
      length += dense[j] == 0 ? 0 : 1;
    }
    return new SparseRow(
        null, null, dense.length, Arrays.copyOf(columns, length), Arrays.copyOf(values, length));
  }

  public SparseRow named(Object givenId, @Nullable Double givenLabel) {
    return new SparseRow(givenId, givenLabel, size, columns, values);
  }

  public static void checkSizes(long expected, long size) {
    if (size != expected) {
      throw new IllegalArgumentException(
          "one row has %d features, but another has %d".formatted(expected, size));
    }
  }

  public void addTo(Chunk chunk, long row) {
    for (int k = 0; k < columns.length; k++) {
      chunk.add(row, columns[k], values[k]);
    }
  }

  /** Returns the product with x, plus any one entry that x has beyond the columns. */
  public double dot(double[] x) {
    double sum = x.length > size ? x[size] : 0;
    for (int k = 0; k < columns.length; k++) {
      sum += values[k] * x[columns[k]];
    }
    return sum;
  }
}
