package org.sparsetune.io.internal.generate;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;

/** Collects a generated row. */
final class RowBuffer {
  interface Filler {
    void fill(int row, RowBuffer entries);
  }

  private int[] columns = new int[64];
  private double[] values = new double[64];
  private int length;

  /** Returns the square matrix whose rows a filler gives, in order. */
  static CsrMatrix square(int order, Filler filler) {
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(order, order);
    RowBuffer entries = new RowBuffer();
    for (int row = 0; row < order; row++) {
      entries.length = 0;
      filler.fill(row, entries);
      builder.addRow(entries.columns, entries.values, entries.length);
    }
    try (CsrMatrix built = builder.build()) {
      return built.inRowOrder();
    }
  }

  void add(int column, double value) {
    if (length == columns.length) {
      columns = Arrays.copyOf(columns, 2 * length);
      values = Arrays.copyOf(values, 2 * length);
    }
    columns[length] = column;
    values[length++] = value;
  }
}
