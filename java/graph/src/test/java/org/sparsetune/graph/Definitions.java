package org.sparsetune.graph;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Each centrality from its definition, by Floyd and Warshall's algorithm on whole lengths. */
final class Definitions {
  private static final long FAR = Long.MAX_VALUE / 4;

  private final int size;
  private final long[][] lengths;
  private final long[][] distances;
  private final double[][] paths;

  /** Takes each pair's number of parallel edges, and their length. */
  Definitions(int[][] counts, long[][] lengths) {
    size = counts.length;
    this.lengths = lengths;
    distances = new long[size][size];
    paths = new double[size][size];
    for (int s = 0; s < size; s++) {
      for (int t = 0; t < size; t++) {
        distances[s][t] = s == t ? 0 : counts[s][t] > 0 ? lengths[s][t] : FAR;
        paths[s][t] = s == t ? 1 : counts[s][t];
      }
    }
    IntStream.range(0, size).forEach(this::allowPathsThrough);
  }

  private void allowPathsThrough(int v) {
    for (int s = 0; s < size; s++) {
      for (int t = 0; t < size; t++) {
        long length = distances[s][v] + distances[v][t];
        if (s != v && t != v && length <= distances[s][t] && length < FAR) {
          paths[s][t] = paths[s][v] * paths[v][t] + (length == distances[s][t] ? paths[s][t] : 0);
          distances[s][t] = length;
        }
      }
    }
  }

  /** Sums over ordered pairs. */
  double betweenness(int v) {
    return through(v, v, 0);
  }

  /** Sums over ordered pairs, for one of the edges from u to v. */
  double betweenness(int u, int v) {
    return through(u, v, lengths[u][v]);
  }

  private double through(int u, int v, long length) {
    double sum = 0;
    for (int s = 0; s < size; s++) {
      for (int t = 0; t < size; t++) {
        boolean isEnd = u == v && (s == v || t == v);
        if (!isEnd
            && distances[s][t] < FAR
            && distances[s][u] + length + distances[v][t] == distances[s][t]) {
          sum += paths[s][u] * paths[v][t] / paths[s][t];
        }
      }
    }
    return sum;
  }

  /** Returns the distances to a vertex from those that reach it. */
  DoubleStream distancesTo(int v) {
    return IntStream.range(0, size)
        .filter(s -> s != v && distances[s][v] < FAR)
        .mapToDouble(s -> distances[s][v]);
  }
}
