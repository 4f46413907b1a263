package org.sparsetune.internal.select;

import org.sparsetune.Features;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.matrix.CsrStorage;

/** Accumulates the published features over rows. */
public final class FeatureScan {
  private static final int CHUNK = 4096;

  private final CsrStorage matrix;
  private final int lineEntries = Caches.current().lineBytes() / Double.BYTES;
  private final Moments length = new Moments();
  private final Moments bandwidth = new Moments();
  private final Moments dispersion = new Moments();
  private final int[] columns = new int[CHUNK];
  private double clustering;
  private long misses;

  private FeatureScan(CsrStorage matrix) {
    this.matrix = matrix;
  }

  /** Returns the features over every {@code stride}-th row. */
  public static Features scan(CsrStorage matrix, int stride) {
    FeatureScan scan = new FeatureScan(matrix);
    for (long row = stride / 2; row < matrix.rows(); row += stride) {
      scan.addRow((int) row);
    }
    return scan.features();
  }

  private void addRow(int row) {
    int entries = matrix.rowLength(row);
    long start = matrix.rowStart(row);
    int first = entries == 0 ? 0 : matrix.column(start);
    int previous = first;
    int runs = 1;
    for (long done = 0; done < entries; done += CHUNK) {
      int count = (int) Math.min(CHUNK, entries - done);
      matrix.readColumns(start + done, columns, 0, count);
      for (int k = 0; k < count; k++) {
        runs += columns[k] - previous > 1 ? 1 : 0;
        misses += columns[k] - previous > lineEntries ? 1 : 0;
        previous = columns[k];
      }
    }
    length.add(entries);
    bandwidth.add(previous - first);
    dispersion.add((double) entries / Math.max(1, previous - first));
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
