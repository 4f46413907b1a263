package org.sparsetune.internal.format.survey;

import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Caches;

/** The statistics over rows from which the published features come. An empty row counts as 0. */
public final class RowStatistics {
  private final int lineEntries = Caches.current().lineBytes() / Double.BYTES;
  private final Moments length = new Moments();
  private final Moments bandwidth = new Moments();
  private final Moments dispersion = new Moments();
  private double clustering;
  private long misses;

  private RowStatistics() {}

  /** Reads all rows. */
  public static RowStatistics of(Csr matrix) {
    RowStatistics statistics = new RowStatistics();
    int[] columns = new int[0];
    for (int row = 0; row < matrix.rows(); row++) {
      int length = matrix.view().rowLength(row);
      columns = columns.length < length ? new int[length] : columns;
      matrix.view().readColumns(matrix.rowStart(row), columns, 0, length);
      statistics.addRow(columns, 0, length);
    }
    return statistics;
  }

  static RowStatistics estimate(Sample sample) {
    RowStatistics statistics = new RowStatistics();
    for (Entries stretch : sample.stretches()) {
      for (int r = 0; r < stretch.rows; r++) {
        statistics.addRow(stretch.column, stretch.start[r], stretch.length(r));
      }
    }
    return statistics;
  }

  /** Returns the bytes of the matrix as CSR, with x and y. */
  public static long workingSet(Csr matrix) {
    return 12 * matrix.nonzeros() + 16L * matrix.rows() + 8L * matrix.cols();
  }

  private void addRow(int[] columns, int start, int entries) {
    int runs = 1;
    for (int k = start + 1; k < start + entries; k++) {
      int gap = columns[k] - columns[k - 1];
      runs += (1 - gap) >>> 31;
      misses += (lineEntries - gap) >>> 31;
    }
    int width = entries == 0 ? 0 : columns[start + entries - 1] - columns[start];
    length.add(entries);
    bandwidth.add(width);
    dispersion.add((double) entries / Math.max(1, width));
    clustering += entries == 0 ? 0 : (double) runs / entries;
  }

  public Moments length() {
    return length;
  }

  /** A row's bandwidth is the distance from its first column to its last. */
  public Moments bandwidth() {
    return bandwidth;
  }

  /** A row's dispersion is its length over its bandwidth. */
  public Moments dispersion() {
    return dispersion;
  }

  /** Returns the mean of a row's runs of consecutive columns over its length. */
  public double clustering() {
    return clustering / Math.max(1, length.count);
  }

  /** Returns the mean count in a row of entries over a cache line from the one before. */
  public double missRatio() {
    return (double) misses / Math.max(1, length.count);
  }

  /** The extremes, mean and deviation of some whole numbers or shares. */
  public static final class Moments {
    private int count;
    private double first;
    private double least;
    private double most;

    // Sums are taken about the first value, so that a small deviation is not lost in rounding.
    private double sum;
    private double squares;

    void add(double value) {
      if (count++ == 0) {
        first = value;
        least = value;
      }
      least = value < least ? value : least;
      most = value > most ? value : most;
      sum += value - first;
      squares += (value - first) * (value - first);
    }

    public double least() {
      return least;
    }

    public double most() {
      return most;
    }

    public double mean() {
      return count == 0 ? 0 : first + sum / count;
    }

    public double deviation() {
      return count == 0 ? 0 : Math.sqrt(Math.max(0, squares - sum * sum / count) / count);
    }
  }
}
