package org.sparsetune.graph;

/**
 * A score for each vertex. The arrays are the caller's.
 *
 * @param errors half the width of each score's 95% confidence interval; 0 unless it is sampled, and
 *     NaN if too few sources tell of it
 */
@SuppressWarnings("ArrayRecordComponent") // results are not compared, and a copy would be large
public record Scores(double[] values, double[] errors) {
  /** Returns the largest error as a share of the highest score, or NaN if no score is above 0. */
  double relativeError() {
    double highest = 0;
    double largest = 0;
    for (int i = 0; i < values.length; i++) {
      highest = values[i] > highest ? values[i] : highest;
      largest = errors[i] > largest ? errors[i] : largest;
    }
    return highest > 0 ? largest / highest : Double.NaN;
  }
}
