package org.sparsetune.spark.internal.tall;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.spark.internal.cluster.BlockStore;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.CsrRows;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.local.SparseRow;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * Some rows of a tall matrix, in panels, so that no vector is longer than a panel. Rows without a
 * label have panels of their own, which a fit passes over.
 */
public final class TallBlock implements BlockStore.Held {
  private static final int PANEL_ROWS = 1 << 16;

  /** Each panel sums into a vector of all columns, which its entries must outweigh. */
  private static final int ENTRIES_PER_COLUMN = 64;

  private static final int MAX_PANEL_ROWS = 1 << 22;
  private static final int MAX_PANEL_ENTRIES = 1 << 24;

  /** Its labels are none, or one for each row. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Panel(Plan plan, double[] labels) {}

  /** What {@link #describe} tells the driver. */
  public record Summary(long rows, int cols, long nonzeros, long updates, boolean lacksLabels) {
    public static Summary read(Packet packet) {
      long[] sizes = packet.longs();
      return new Summary(sizes[0], (int) sizes[1], sizes[2], sizes[3], sizes[4] > 0);
    }
  }

  private final List<Panel> panels = new ArrayList<>();
  private long rows;
  private long nonzeros;

  /** The work of forming a {@link DenseGram}. */
  private long updates;

  /** Unknown until the first row. */
  private int cols = -1;

  public TallBlock(Iterator<SparseRow> source, Options options) {
    // Interleaved vectors are multiplied on the matrix's own arrays, so tuning would gain nothing.
    Options untuned = options.expectedCalls(1);
    CsrRows labelled = new CsrRows();
    CsrRows unlabelled = new CsrRows();
    try {
      while (source.hasNext()) {
        SparseRow row = source.next();
        if (cols < 0) {
          cols = row.size();
          checkColumns();
        }
        SparseRow.checkSizes(cols, row.size());
        Double label = row.label();
        CsrRows buffer = label == null ? unlabelled : labelled;
        buffer.addAll(row.columns(), row.values(), 0, row.values().length);
        buffer.endRow(label == null ? 0 : label);
        updates += DenseGram.triangle(row.values().length);
        if (isFull(buffer)) {
          addPanel(buffer, label != null, untuned);
        }
      }
      addPanel(labelled, true, untuned);
      addPanel(unlabelled, false, untuned);
    } catch (Exception | Error e) {
      close();
      throw e;
    }
  }

  private void checkColumns() {
    if (cols > Limits.MAX_PER_BLOCK) {
      throw new IllegalArgumentException(
          "a tall matrix has up to %d columns, but this has %d"
              .formatted(Limits.MAX_PER_BLOCK, cols));
    }
  }

  private boolean isFull(CsrRows buffer) {
    return (buffer.rows >= PANEL_ROWS && buffer.entries >= (long) ENTRIES_PER_COLUMN * cols)
        || buffer.rows == MAX_PANEL_ROWS
        || buffer.entries >= MAX_PANEL_ENTRIES;
  }

  private void addPanel(CsrRows buffer, boolean hasLabels, Options options) {
    if (buffer.rows == 0) {
      return;
    }
    try (CsrMatrix matrix = buffer.toMatrix(cols)) {
      panels.add(
          new Panel(
              Plan.tune(matrix, options), Arrays.copyOf(buffer.tags, hasLabels ? buffer.rows : 0)));
      rows += matrix.rows();
      nonzeros += matrix.nonzeros();
    }
    buffer.clear();
  }

  private List<Panel> panels(boolean labelledOnly) {
    return panels.stream().filter(panel -> !labelledOnly || panel.labels.length > 0).toList();
  }

  public byte[] describe() {
    return Packet.of(
        new long[] {rows, cols, nonzeros, updates, panels.size() - panels(true).size()});
  }

  /**
   * Returns Aᵀ A x for each x.
   *
   * @param hasOnes whether A has a last column of ones
   */
  double[][] gram(double[][] x, boolean labelledOnly, boolean hasOnes) {
    int most =
        x[0].length > Limits.MAX_PER_BLOCK / Interleaved.MAX_WIDTH ? 1 : Interleaved.MAX_WIDTH;
    double[][] y = new double[x.length][];
    for (int from = 0; from < x.length; from += most) {
      int to = Math.min(x.length, from + most);
      Interleaved sums = gram(Interleaved.of(x, from, to), panels(labelledOnly), hasOnes);
      for (int v = from; v < to; v++) {
        y[v] = sums.vector(v - from);
      }
    }
    return y;
  }

  private static Interleaved gram(Interleaved x, List<Panel> panels, boolean hasOnes) {
    Interleaved sums = new Interleaved(x.width, x.entries.length / x.width);
    double[] part = new double[x.entries.length];
    for (Panel panel : panels) {
      if (hasOnes) {
        panel.plan.multiplyGramWithIntercept(x.width, x.entries, part);
      } else {
        panel.plan.multiplyGram(x.width, x.entries, part);
      }
      Vectors.addMultiple(1, part, sums.entries);
    }
    return sums;
  }

  /** Adds a constant to a vector, and returns the sum of its entries. */
  private static double addAndSum(double constant, double[] vector) {
    double sum = 0;
    for (int i = 0; i < vector.length; i++) {
      vector[i] += constant;
      sum += vector[i];
    }
    return sum;
  }

  /** Returns the lower triangle of AᵀA. */
  double[] gramTriangle(int side, boolean labelledOnly) {
    double[] triangle = new double[(int) DenseGram.triangle(side)];
    for (Panel panel : panels(labelledOnly)) {
      try (CsrMatrix matrix = panel.plan.matrix()) {
        DenseGram.addRows(matrix, triangle);
      }
    }
    return triangle;
  }

  /** Returns Aᵀ r and then ‖r‖ alone, for r = β b - A x in the rows that have labels. */
  double[][] gradient(double beta, double[] given, boolean hasOnes) {
    double[] x = hasOnes ? Arrays.copyOf(given, given.length - 1) : given;
    double[] gradient = new double[x.length];
    double sum = 0;
    double norm = 0;
    for (Panel panel : panels(true)) {
      double[] r = panel.labels.clone();
      panel.plan.multiply(-1, x, beta, r);
      sum += hasOnes ? addAndSum(-given[x.length], r) : 0;
      panel.plan.multiplyTransposed(1, r, 1, gradient);
      norm = Math.hypot(norm, Vectors.norm(r));
    }
    double[] whole = Arrays.copyOf(gradient, given.length);
    Arrays.fill(whole, x.length, whole.length, sum);
    return new double[][] {whole, {norm}};
  }

  /** Returns the spread of each column, and last that of the labels. */
  ColumnSpread spread(int length, boolean labelledOnly) {
    ColumnSpread spread = new ColumnSpread(length + 1);
    for (Panel panel : panels(labelledOnly)) {
      spread.add(length, panel.labels.clone(), panel.labels.length, panel.plan.rows());
      try (CsrMatrix columns = panel.plan.transposed().matrix()) {
        RowReader column = new RowReader(columns);
        for (int j = 0; j < length; j++) {
          int entries = column.read(j);
          spread.add(j, column.values, entries, panel.plan.rows());
        }
      }
    }
    return spread;
  }

  @Override
  public void close() {
    for (Panel panel : panels) {
      panel.plan.close();
    }
  }
}
