package org.sparsetune.internal.format.survey;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;

/**
 * Stretches of consecutive rows from all over a matrix: the same ones on every run. Each feature is
 * worked out from them when it is first asked for.
 */
public final class Sample implements Facts {
  /** Where in its interval a probe falls: the golden section, which no regular grid repeats. */
  public static final double OFFSET = 0.381;

  /** Every block size and the slice height divide it. */
  private static final int ALIGNMENT = 24;

  private static final int MAX_STRETCHES = 16;
  private static final int STRETCH_ENTRIES = 2048;

  /** The sample takes about one entry in this many. */
  private static final int THINNING = 32;

  private final AnyCsr values;
  private final Csr matrix;
  private final int threads;
  private final List<Entries> stretches = new ArrayList<>();
  private final int entries;
  private final Map<Feature, Double> known = new HashMap<>();
  private @Nullable RowStatistics rows;
  private @Nullable Scatter scatter;

  /** Takes the number of threads that will multiply. */
  public Sample(AnyCsr values, int threads) {
    this.values = values;
    matrix = values.real();
    this.threads = threads;
    long nonzeros = matrix.nonzeros();
    int count = Math.clamp(nonzeros / THINNING / (STRETCH_ENTRIES / 8), 1, MAX_STRETCHES);
    long size = Math.clamp(nonzeros / THINNING / count, 1, STRETCH_ENTRIES);
    int total = 0;
    for (int i = 0, end = 0; i < count && nonzeros > 0; i++) {
      long position = (long) ((i + OFFSET) / count * nonzeros);
      int row = Partition.firstReaching(position + 1, 0, matrix.rows(), matrix::rowStart) - 1;
      int first = row / ALIGNMENT * ALIGNMENT;
      if (first >= end) {
        Entries stretch = read(first, size);
        stretches.add(stretch);
        total += stretch.size;
        end = first + stretch.rows;
      }
    }
    entries = total;
  }

  private Entries read(int first, long size) {
    Entries stretch = new Entries();
    int limit = (int) Math.min(matrix.rows(), first + size * ALIGNMENT);
    long start = matrix.rowStart(first);
    int rows = Partition.firstReaching(start + size, first, limit, matrix::rowStart) - first;
    int end = first + Math.min(Math.ceilDiv(rows, ALIGNMENT / 2) * (ALIGNMENT / 2), limit - first);
    if (matrix.rowStart(end) - start <= size + STRETCH_ENTRIES / 2) {
      stretch.readRows(matrix, first, end, 0, start);
      return stretch;
    }
    for (int row = first; row < end; row++) {
      start = matrix.rowStart(row);
      stretch.read(
          matrix, start, Math.min(matrix.view().rowLength(row), STRETCH_ENTRIES / 2), start);
      stretch.endRow(row);
    }
    return stretch;
  }

  @Override
  public double get(Feature feature) {
    Double value = known.get(feature);
    if (value == null) {
      value = feature.measure(this);
      known.put(feature, value);
    }
    return value;
  }

  public AnyCsr values() {
    return values;
  }

  /** Returns the matrix, or its real part. */
  public Csr matrix() {
    return matrix;
  }

  int threads() {
    return threads;
  }

  /** Rows are numbered as in the matrix, and a very long one is cut short. Only columns count. */
  public List<Entries> stretches() {
    return stretches;
  }

  public int entries() {
    return entries;
  }

  RowStatistics rows() {
    if (rows == null) {
      rows = RowStatistics.estimate(this);
    }
    return rows;
  }

  /** Returns the share of entries that read x at random, over {@code reach} columns away. */
  public double scatteredShare(long reach) {
    if (matrix().cols() <= reach) {
      return 0;
    }
    if (scatter == null) {
      scatter = new Scatter(this);
    }
    return share(scatter.countBeyond((int) reach));
  }

  /** Returns which share of the sampled entries a count is. */
  public double share(long count) {
    return entries == 0 ? 0 : (double) count / entries;
  }
}
