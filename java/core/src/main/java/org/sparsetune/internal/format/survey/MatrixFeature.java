package org.sparsetune.internal.format.survey;

import java.util.EnumSet;
import java.util.List;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Rows;
import org.sparsetune.internal.runtime.Caches;

/** The features that belong to no one format. Sizes are relative to the machine's caches. */
public enum MatrixFeature implements Feature {
  SIZE_OVER_LAST_LEVEL,
  SIZE_OVER_L2,
  X_OVER_LAST_LEVEL,
  X_OVER_L2,
  DENSITY,
  ROW_MIN,
  ROW_MAX_OVER_MEAN,
  ROW_MEAN,
  ROW_VARIATION,
  BANDWIDTH_MIN_OVER_L1,
  BANDWIDTH_MAX_OVER_L1,
  BANDWIDTH_MEAN_OVER_L1,
  BANDWIDTH_DEVIATION_OVER_L1,
  DISPERSION_MEAN,
  DISPERSION_DEVIATION,
  CLUSTERING,
  MISSES_PER_ENTRY,
  /** The most work, in entries and rows, that plain CSR gives a thread, over the mean. */
  SHARE_SKEW,
  /** The share of entries that are read at random from further away than L1 reaches. */
  L1_SCATTER,
  /** The same for a small part of the last-level cache. */
  FAR_SCATTER,
  FEW_VALUES,
  SYMMETRIC;

  /** In plain CSR, a row costs about as much as this many entries. */
  private static final int CSR_ROW_WORK = 4;

  /** Returns those that the classifiers choose among: the published ones, in relative form. */
  public static List<MatrixFeature> forClassifiers() {
    return List.copyOf(EnumSet.complementOf(EnumSet.of(FAR_SCATTER, FEW_VALUES, SYMMETRIC)));
  }

  @Override
  public double measure(Sample sample) {
    Csr matrix = sample.matrix();
    Caches caches = Caches.current();
    double l1Entries = (double) caches.l1Bytes() / Double.BYTES;
    double rowMean = (double) matrix.nonzeros() / Math.max(1, matrix.rows());
    double bytes = (double) RowStatistics.workingSet(matrix);
    return switch (this) {
      case SIZE_OVER_LAST_LEVEL -> bytes / caches.usableBytes();
      case SIZE_OVER_L2 -> bytes / caches.l2Bytes() / sample.threads();
      case X_OVER_LAST_LEVEL -> (double) matrix.cols() * Double.BYTES / caches.usableBytes();
      case X_OVER_L2 -> (double) matrix.cols() * Double.BYTES / caches.l2Bytes();
      case DENSITY -> rowMean / Math.max(1, matrix.cols());
      case ROW_MIN -> sample.rows().length().least();
      case ROW_MAX_OVER_MEAN -> sample.rows().length().most() / Math.max(1, rowMean);
      case ROW_MEAN -> rowMean;
      case ROW_VARIATION ->
          sample.rows().length().deviation() / Math.max(1, sample.rows().length().mean());
      case BANDWIDTH_MIN_OVER_L1 -> sample.rows().bandwidth().least() / l1Entries;
      case BANDWIDTH_MAX_OVER_L1 -> sample.rows().bandwidth().most() / l1Entries;
      case BANDWIDTH_MEAN_OVER_L1 -> sample.rows().bandwidth().mean() / l1Entries;
      case BANDWIDTH_DEVIATION_OVER_L1 -> sample.rows().bandwidth().deviation() / l1Entries;
      case DISPERSION_MEAN -> sample.rows().dispersion().mean();
      case DISPERSION_DEVIATION -> sample.rows().dispersion().deviation();
      case CLUSTERING -> sample.rows().clustering();
      case MISSES_PER_ENTRY ->
          sample.rows().missRatio() / Math.max(1, sample.rows().length().mean());
      case SHARE_SKEW -> shareSkew(matrix, sample.threads());
      case L1_SCATTER -> Scatter.share(sample, caches.l1Bytes() / Double.BYTES);
      case FAR_SCATTER -> Scatter.share(sample, caches.usableBytes() / 32 / Double.BYTES);
      case FEW_VALUES -> ValueStructure.hasFewValues(sample) ? 1 : 0;
      case SYMMETRIC -> ValueStructure.looksSymmetric(sample) ? 1 : 0;
    };
  }

  private static double shareSkew(Csr matrix, int threads) {
    long most = 0;
    for (int t = 1, from = 0, to; t <= threads; t++, from = to) {
      long goal = t == threads ? Long.MAX_VALUE : matrix.nonzeros() / threads * t;
      to = Rows.firstReaching(goal, from, matrix.rows(), matrix::rowStart);
      long entries = matrix.rowStart(to) - matrix.rowStart(from);
      most = Math.max(most, entries + (long) CSR_ROW_WORK * (to - from));
    }
    long all = matrix.nonzeros() + (long) CSR_ROW_WORK * matrix.rows();
    return (double) most * threads / Math.max(1, all);
  }
}
