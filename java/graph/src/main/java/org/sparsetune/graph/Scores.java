package org.sparsetune.graph;

/**
 * A score for each vertex. The arrays are the caller's.
 *
 * @param errors half the width of each score's 95% confidence interval; 0 unless it is sampled, and
 *     NaN if too few sources tell of it
 */
@SuppressWarnings("ArrayRecordComponent") // results are not compared, and a copy would be large
public record Scores(double[] values, double[] errors) {}
