package org.sparsetune.graph;

/**
 * The result of {@link Betweenness}.
 *
 * @param scores one for each vertex; the array is the caller's
 * @param edges without self-loops, and each undirected edge once
 * @param sources how many vertices were searched from
 */
@SuppressWarnings("ArrayRecordComponent") // results are not compared, and a copy would be large
public record Centrality(double[] scores, long edges, int sources) {}
