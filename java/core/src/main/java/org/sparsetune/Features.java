package org.sparsetune;

import org.sparsetune.internal.select.FeatureScan;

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
    return FeatureScan.scan(matrix.storage);
  }
}
