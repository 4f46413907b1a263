package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.Triplets;
import org.sparsetune.internal.tune.TunedOperator;

/** The means that are taken from a matrix's columns, and the spread that is left. */
public final class ColumnMoments {
  /** A mean that is so many times its column's deviation costs a product too many digits. */
  private static final double MAX_OFFSET = 100;

  /** Zeros, if no mean is taken. */
  public final double[] means;

  /** The 2-norm of each column without its mean, or null if the entries are hidden. */
  private final double @Nullable [] norms;

  private final int rows;

  public ColumnMoments(Operator a, boolean isCentred) {
    rows = a.rows();
    means = new double[a.cols()];
    if (a instanceof TunedOperator stored) {
      norms = stored.withMatrix(entries -> measure(entries, isCentred));
      return;
    }
    norms = null;
    if (isCentred && rows > 0) {
      double[] shares = new double[rows];
      Arrays.fill(shares, 1.0 / rows);
      a.transposed().apply(shares, means);
    }
  }

  /** Sets the means, and returns the norms. Each column is scaled so that no square overflows. */
  private double[] measure(Csr a, boolean isCentred) {
    double[] largest = new double[means.length];
    double[] sums = new double[means.length];
    double[] squares = new double[means.length];
    int[] counts = new int[means.length];
    RowPanel panel = new RowPanel();
    for (int from = 0; from < rows; ) {
      from = panel.read(a, from, rows);
      addEntries(panel, isCentred ? 1.0 / rows : 0, largest, counts);
    }
    double[] scales = new double[means.length];
    for (int j = 0; j < scales.length; j++) {
      scales[j] = 1 / Math.max(largest[j], Double.MIN_NORMAL);
    }
    for (int from = 0; from < rows; ) {
      from = panel.read(a, from, rows);
      addDeviations(panel, scales, sums, squares);
    }
    for (int j = 0; j < squares.length; j++) {
      double mean = means[j] * scales[j];
      int zeros = rows - counts[j];
      // The deviations' own mean is the rounding of the first pass.
      double error = isCentred ? (sums[j] - zeros * mean) / Math.max(1, rows) : 0;
      means[j] += error / scales[j];
      squares[j] =
          Math.sqrt(Math.max(0, squares[j] + zeros * mean * mean - rows * error * error))
              / scales[j];
    }
    return squares;
  }

  private void addEntries(RowPanel panel, double share, double[] largest, int[] counts) {
    for (int k = 0, end = panel.entries(); k < end; k++) {
      int j = panel.columns[k];
      means[j] += share * panel.values[k];
      largest[j] = Math.max(largest[j], Math.abs(panel.values[k]));
      counts[j]++;
    }
  }

  private void addDeviations(RowPanel panel, double[] scales, double[] sums, double[] squares) {
    for (int k = 0, end = panel.entries(); k < end; k++) {
      int j = panel.columns[k];
      double deviation = (panel.values[k] - means[j]) * scales[j];
      sums[j] += deviation;
      squares[j] += deviation * deviation;
    }
  }

  /** Returns the Frobenius norm of the matrix without its means, or NaN if that is not known. */
  public double norm() {
    return norms == null ? Double.NaN : new Vectors(1).norm(norms);
  }

  /**
   * Returns the matrix with the means that dwarf their columns' spread taken off its entries, or
   * null if there are none. Such a column, as of time stamps, is full anyway.
   */
  @Nullable Operator withoutOffsets(Operator a, Resources resources) {
    double[] spreads = norms;
    if (spreads == null) {
      return null;
    }
    int[] offset =
        IntStream.range(0, means.length)
            .filter(j -> Math.abs(means[j]) > MAX_OFFSET * spreads[j] / Math.sqrt(rows))
            .toArray();
    if (offset.length == 0) {
      return null;
    }
    try (Triplets triplets = new Triplets(rows, means.length)) {
      for (int row = 0; row < rows; row++) {
        for (int j : offset) {
          triplets.add(row, j, means[j]);
        }
      }
      try (Csr entries = ((TunedOperator) a).shareMatrix();
          Csr offsets = triplets.build(false, resources.threads());
          Csr rest = Sum.of(entries, -1, offsets, resources.threads())) {
        return BlockProduct.operatorOf(rest, resources);
      }
    }
  }
}
