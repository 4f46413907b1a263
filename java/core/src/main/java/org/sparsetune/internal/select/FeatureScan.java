package org.sparsetune.internal.select;

import org.sparsetune.Features;
import org.sparsetune.internal.encode.Entries;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.matrix.CsrStorage;

/** Accumulates the published features over rows. */
public final class FeatureScan {

  private final CsrStorage matrix;
  private final int lineEntries = Caches.current().lineBytes() / Double.BYTES;
  private final Moments length = new Moments();
  private final Moments bandwidth = new Moments();
  private final Moments dispersion = new Moments();

  private double clustering;
  private long misses;

  private FeatureScan(CsrStorage matrix) {
    this.matrix = matrix;
  }

  /** Returns the features over all rows. */
  public static Features scan(CsrStorage matrix) {
    FeatureScan scan = new FeatureScan(matrix);
    int[] columns = new int[0];
    for (int row = 0; row < matrix.rows(); row++) {
      int length = matrix.rowLength(row);
      columns = columns.length < length ? new int[length] : columns;
      matrix.readColumns(matrix.rowStart(row), columns, 0, length);
      scan.addRow(columns, 0, length);
    }
    return scan.features();
  }

  static Features estimate(Sample sample) {
    FeatureScan scan = new FeatureScan(sample.matrix);
    for (Entries stretch : sample.stretches) {
      for (int r = 0; r < stretch.rows; r++) {
        scan.addRow(stretch.column, stretch.start[r], stretch.length(r));
      }
    }
    return scan.features();
  }

  private void addRow(int[] columns, int start, int entries) {
    int runs = 1;
    for (int k = start + 1; k < start + entries; k++) {
      runs += columns[k] - columns[k - 1] > 1 ? 1 : 0;
      misses += columns[k] - columns[k - 1] > lineEntries ? 1 : 0;
    }
    int width = entries == 0 ? 0 : columns[start + entries - 1] - columns[start];
    length.add(entries);
    bandwidth.add(width);
    dispersion.add((double) entries / Math.max(1, width));
    clustering += entries == 0 ? 0 : (double) runs / entries;
  }

  private Features features() {
    double rows = Math.max(1, length.count);
    return new Features(
        Targets.workingSet(matrix) <= Caches.current().lastLevelBytes(),
        matrix.nonzeros() / Math.max(1, (double) matrix.rows() * matrix.cols()),
        (int) length.least,
        (int) length.most,
        length.mean,
        length.deviation(),
        (int) bandwidth.least,
        (int) bandwidth.most,
        bandwidth.mean,
        bandwidth.deviation(),
        dispersion.mean,
        dispersion.deviation(),
        clustering / rows,
        misses / rows);
  }

  /** Welford's running mean and deviation, of values that are not negative. */
  private static final class Moments {
    int count;
    double least;
    double most;
    double mean;
    double squares;

    void add(double value) {
      least = count == 0 ? value : Math.min(least, value);
      most = Math.max(most, value);
      double step = value - mean;
      mean += step / ++count;
      squares += step * (value - mean);
    }

    double deviation() {
      return count == 0 ? 0 : Math.sqrt(squares / count);
    }
  }
}
