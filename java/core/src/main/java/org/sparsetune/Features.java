package org.sparsetune;

import org.sparsetune.internal.format.survey.RowStatistics;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Caches;

/**
 * The 14 features of Elafrou, Goumas and Koziris. Statistics run over all rows, and an empty row
 * counts as 0. A row's bandwidth is the distance from its first column to its last.
 *
 * @param fitsCache whether the matrix as CSR, x and y fit the last-level cache
 * @param density stored entries over rows times columns
 * @param dispersionMean of a row's length over its bandwidth, or over 1 if that is 0
 * @param clustering the mean of a row's runs of consecutive columns over its length
 * @param missRatio the mean count per row of entries over a cache line from the one before
 */
public record Features(
    boolean fitsCache,
    double density,
    int rowLengthMin,
    int rowLengthMax,
    double rowLengthMean,
    double rowLengthDeviation,
    int bandwidthMin,
    int bandwidthMax,
    double bandwidthMean,
    double bandwidthDeviation,
    double dispersionMean,
    double dispersionDeviation,
    double clustering,
    double missRatio) {

  /** Reads every entry of a matrix. */
  public static Features of(CsrMatrix matrix) {
    try (Csr storage = matrix.borrow()) {
      RowStatistics rows = RowStatistics.of(storage);
      return new Features(
          RowStatistics.workingSet(storage) <= Caches.current().lastLevelBytes(),
          matrix.nonzeros() / Math.max(1, (double) matrix.rows() * matrix.cols()),
          (int) rows.length().least(),
          (int) rows.length().most(),
          rows.length().mean(),
          rows.length().deviation(),
          (int) rows.bandwidth().least(),
          (int) rows.bandwidth().most(),
          rows.bandwidth().mean(),
          rows.bandwidth().deviation(),
          rows.dispersion().mean(),
          rows.dispersion().deviation(),
          rows.clustering(),
          rows.missRatio());
    }
  }
}
