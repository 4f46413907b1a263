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
 * Some rows of a tall matrix, in panels. A panel's products with some vectors are still in the
 * cache when its transpose multiplies them, and no vector is longer than a panel. Rows without a
 * label have panels of their own, which a fit passes over.
 */
public final class TallBlock implements BlockStore.Held {
  private static final int PANEL_ROWS = 1 << 14;

  /** A panel's transpose has a row for each column, which its entries must outweigh. */
  private static final int ENTRIES_PER_COLUMN = 16;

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
    List<GramProduct> groups = new ArrayList<>();
    for (int from = 0; from < x.length; from += most) {
      groups.add(
          new GramProduct(Interleaved.of(x, from, Math.min(x.length, from + most)), hasOnes));
    }
    for (Panel panel : panels(labelledOnly)) {
      groups.forEach(group -> group.add(panel));
    }
    double[][] y = new double[x.length][];
    Arrays.setAll(y, v -> groups.get(v / most).sums.vector(v % most));
    return y;
  }

  /** The sum over the panels of Aᵀ A X. */
  private static final class GramProduct {
    final Interleaved sums;
    private final int width;
    private final double[] x;

    /** The entries of X for any column of ones. */
    private final double[] constants;

    private final double[] part;
    private double[] between = {};

    GramProduct(Interleaved given, boolean hasOnes) {
      width = given.width;
      x = hasOnes ? Arrays.copyOf(given.entries, given.entries.length - width) : given.entries;
      constants = Arrays.copyOfRange(given.entries, x.length, given.entries.length);
      sums = new Interleaved(width, given.entries.length / width);
      part = new double[x.length];
    }

    void add(Panel panel) {
      if (between.length != panel.plan.rows() * width) {
        between = new double[panel.plan.rows() * width];
      }
      panel.plan.multiplyInterleaved(width, x, between);
      for (int lane = 0; lane < constants.length; lane++) {
        sums.entries[x.length + lane] += addAndSum(constants[lane], between, lane, width);
      }
      panel.plan.transposed().multiplyInterleaved(width, between, part);
      for (int k = 0; k < part.length; k++) {
        sums.entries[k] += part[k];
      }
    }
  }

  /** Adds a constant to one of some interleaved vectors, and returns the sum of its entries. */
  private static double addAndSum(double constant, double[] vectors, int lane, int width) {
    double sum = 0;
    for (int i = lane; i < vectors.length; i += width) {
      vectors[i] += constant;
      sum += vectors[i];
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
      sum += hasOnes ? addAndSum(-given[x.length], r, 0, 1) : 0;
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
