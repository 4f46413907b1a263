package org.sparsetune.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/**
 * Some rows of a tall matrix, in panels. A panel's products with some vectors are still in the
 * cache when its transpose multiplies them, and no vector is longer than a panel.
 */
final class TallBlock implements BlockStore.Held {
  private static final int PANEL_ROWS = 1 << 14;

  /** A panel's transpose has a row for each column, which its entries must outweigh. */
  private static final int ENTRIES_PER_COLUMN = 16;

  private static final int MOST_PANEL_ROWS = 1 << 22;
  private static final int MOST_PANEL_ENTRIES = 1 << 24;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Panel(Plan plan, double[] labels) {}

  private final List<Panel> panels = new ArrayList<>();
  private long rows;
  private long nonzeros;

  /** The work of forming a {@link DenseGram}. */
  private long updates;

  /** Unknown until the first row. */
  private int cols = -1;

  TallBlock(Iterator<SparseRow> source, Options options) {
    // Interleaved vectors are multiplied on the matrix's own arrays, so tuning would gain nothing.
    Options untuned = options.expectedCalls(1);
    CsrRows buffer = new CsrRows();
    try {
      while (source.hasNext()) {
        SparseRow row = source.next();
        if (cols < 0) {
          cols = row.size();
          TallMatrix.checkColumns(cols);
        }
        SparseRow.checkSizes(cols, row.size());
        buffer.addAll(row.columns(), row.values(), 0, row.values().length);
        buffer.endRow(row.label());
        updates += DenseGram.triangle(row.values().length);
        if (isFull(buffer) || !source.hasNext()) {
          addPanel(buffer, untuned);
          buffer.clear();
        }
      }
    } catch (Exception | Error e) {
      close();
      throw e;
    }
  }

  private boolean isFull(CsrRows buffer) {
    return (buffer.rows >= PANEL_ROWS && buffer.entries >= (long) ENTRIES_PER_COLUMN * cols)
        || buffer.rows == MOST_PANEL_ROWS
        || buffer.entries >= MOST_PANEL_ENTRIES;
  }

  private void addPanel(CsrRows buffer, Options options) {
    try (CsrMatrix matrix = buffer.toMatrix(cols)) {
      panels.add(new Panel(Plan.tune(matrix, options), Arrays.copyOf(buffer.tags, buffer.rows)));

      rows += matrix.rows();
      nonzeros += matrix.nonzeros();
    }
  }

  byte[] describe() {
    return Packet.of(new long[] {rows, cols, nonzeros, updates});
  }

  /** Returns Aᵀ A x for each x. */
  double[][] gram(double[][] x) {
    int most = x[0].length > Limits.MOST_PER_BLOCK / Interleaved.MOST ? 1 : Interleaved.MOST;
    List<GramProduct> groups = new ArrayList<>();
    for (int from = 0; from < x.length; from += most) {
      groups.add(new GramProduct(Interleaved.of(x, from, Math.min(x.length, from + most))));
    }
    for (Panel panel : panels) {
      groups.forEach(group -> group.add(panel));
    }
    double[][] y = new double[x.length][];
    Arrays.setAll(y, v -> groups.get(v / most).sums.vector(v % most));
    return y;
  }

  /** The sum over the panels of Aᵀ A X. */
  private static final class GramProduct {
    final Interleaved sums;
    private final Interleaved x;
    private final double[] part;
    private double[] between = {};

    GramProduct(Interleaved x) {
      this.x = x;
      sums = new Interleaved(x.width, x.entries.length / x.width);
      part = new double[x.entries.length];
    }

    void add(Panel panel) {
      if (between.length != panel.plan.rows() * x.width) {
        between = new double[panel.plan.rows() * x.width];
      }
      panel.plan.multiplyInterleaved(x.width, x.entries, between);
      panel.plan.transposed().multiplyInterleaved(x.width, between, part);
      for (int k = 0; k < part.length; k++) {
        sums.entries[k] += part[k];
      }
    }
  }

  /** Returns the lower triangle of AᵀA. */
  double[] gramTriangle(int side) {
    double[] triangle = new double[(int) DenseGram.triangle(side)];
    for (Panel panel : panels) {
      try (CsrMatrix matrix = panel.plan.matrix()) {
        DenseGram.addRows(matrix, triangle);
      }
    }
    return triangle;
  }

  /** Returns Aᵀ r and then ‖r‖ alone, for r = b - A x. */
  double[][] gradient(double[] x) {
    double[] gradient = new double[x.length];
    double norm = 0;
    for (Panel panel : panels) {
      double[] r = new double[panel.labels.length];
      panel.plan.residual(panel.labels, x, r);
      panel.plan.multiplyTransposed(1, r, 1, gradient);
      norm = Math.hypot(norm, Norms.of(r, r.length));
    }
    return new double[][] {gradient, {norm}};
  }

  double[] columnNorms(int length) {
    double[] norms = new double[length];
    for (Panel panel : panels) {
      try (CsrMatrix columns = panel.plan.transposed().matrix()) {
        RowReader column = new RowReader(columns);
        for (int j = 0; j < length; j++) {
          int entries = column.read(j);
          norms[j] = Math.hypot(norms[j], Norms.of(column.values, entries));
        }
      }
    }
    return norms;
  }

  @Override
  public void close() {
    for (Panel panel : panels) {
      panel.plan.close();
    }
  }
}
