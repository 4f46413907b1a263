package org.sparsetune.internal.format.survey;

import java.util.EnumSet;
import java.util.List;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.runtime.Caches;

/** The features that belong to no one format. Sizes are relative to the machine's caches. */
public enum MatrixFeature implements Feature {
  SIZE_OVER_LAST_LEVEL("the matrix and its vectors are %s times the last-level cache"),
  SIZE_OVER_L2("each thread's data is %s times its L2 cache"),
  X_OVER_LAST_LEVEL("x is %s times the last-level cache"),
  X_OVER_L2("x is %s times the L2 cache"),
  DENSITY("the share of cells that are stored is %s"),
  ROW_MIN("the shortest row has %s entries"),
  ROW_MAX_OVER_MEAN("the longest row is %s times the mean"),
  ROW_MEAN("a row has %s entries on average"),
  ROW_VARIATION("row lengths vary by %s%% of their mean"),
  BANDWIDTH_MIN_OVER_L1("the narrowest row spans %s times the L1 cache in x"),
  BANDWIDTH_MAX_OVER_L1("the widest row spans %s times the L1 cache in x"),
  BANDWIDTH_MEAN_OVER_L1("a row spans %s times the L1 cache in x on average"),
  BANDWIDTH_DEVIATION_OVER_L1("the rows' spans in x vary by %s times the L1 cache"),
  DISPERSION_MEAN("a row fills %s%% of its span on average"),
  DISPERSION_DEVIATION("how much of its span a row fills varies by %s%%"),
  CLUSTERING("%s%% of a row's entries start a new run of columns"),
  MISSES_PER_ENTRY("%s%% of the entries lie over a cache line from the one before"),
  SHARE_SKEW("in plain CSR the busiest thread has %s times the mean work"),
  L1_SCATTER("%s%% of the entries read x at random, beyond the reach of L1"),
  L2_SCATTER("%s%% of the entries read x at random, beyond the reach of L2"),
  FAR_SCATTER("%s%% of the entries read x at random from far away"),
  FEW_VALUES("whether it has only a few distinct values is %s"),
  SYMMETRIC("whether it looks symmetric is %s"),
  NEARLY_SYMMETRIC("whether it looks symmetric within rounding is %s"),
  CROSSING("if it is symmetric, %s%% of the entries have their twins in another task"),
  ROWS("it has %s rows"),
  COLS("it has %s columns"),
  NONZEROS("it has %s entries");

  /** In plain CSR, a row costs about as much as this many entries. */
  private static final int CSR_ROW_WORK = 4;

  private final String wording;

  MatrixFeature(String wording) {
    this.wording = wording;
  }

  @Override
  public String wording() {
    return wording;
  }

  /** Returns those that the classifiers choose among: the published ones, in relative form. */
  public static List<MatrixFeature> forClassifiers() {
    return List.copyOf(EnumSet.range(SIZE_OVER_LAST_LEVEL, L2_SCATTER));
  }

  @Override
  public double measure(Sample sample) {
    Csr matrix = sample.matrix();
    Caches caches = Caches.current();
    int entryBytes = Double.BYTES * sample.values().parts();
    double l1Entries = (double) caches.l1Bytes() / entryBytes;
    double rowMean = (double) matrix.nonzeros() / Math.max(1, matrix.rows());
    double bytes = (double) RowStatistics.workingSet(matrix) * sample.values().parts();
    return switch (this) {
      case SIZE_OVER_LAST_LEVEL -> bytes / caches.usableBytes(sample.threads());
      case SIZE_OVER_L2 -> bytes / caches.l2Bytes() / sample.threads();
      case X_OVER_LAST_LEVEL -> (double) matrix.cols() * entryBytes / caches.usableBytes();
      case X_OVER_L2 -> (double) matrix.cols() * entryBytes / caches.l2Bytes();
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
      case L1_SCATTER -> sample.scatteredShare(caches.l1Bytes() / entryBytes);
      case L2_SCATTER -> sample.scatteredShare(caches.l2Bytes() / 2 / entryBytes);
      case CROSSING -> Crossing.share(sample);
      case ROWS -> matrix.rows();
      case COLS -> matrix.cols();
      case NONZEROS -> matrix.nonzeros();
      case FAR_SCATTER -> sample.scatteredShare(caches.usableBytes() / 32 / entryBytes);
      case FEW_VALUES -> ValueStructure.hasFewValues(sample) ? 1 : 0;
      case SYMMETRIC -> ValueStructure.looksSymmetric(sample) ? 1 : 0;
      case NEARLY_SYMMETRIC -> ValueStructure.looksNearlySymmetric(sample) ? 1 : 0;
    };
  }

  private static double shareSkew(Csr matrix, int threads) {
    long most = 0;
    for (int t = 1, from = 0, to; t <= threads; t++, from = to) {
      long goal = t == threads ? Long.MAX_VALUE : matrix.nonzeros() / threads * t;
      to = Partition.firstReaching(goal, from, matrix.rows(), matrix::rowStart);
      long entries = matrix.rowStart(to) - matrix.rowStart(from);
      most = Math.max(most, entries + (long) CSR_ROW_WORK * (to - from));
    }
    long all = matrix.nonzeros() + (long) CSR_ROW_WORK * matrix.rows();
    return (double) most * threads / Math.max(1, all);
  }
}
