package org.sparsetune.graph.internal;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.sparsetune.CsrMatrix;

/** All threads' tallies, added up. They are read by the caller's own numbers. */
public final class Totals {
  private final Graph graph;
  private final Map<Tally, double[]> sums = new EnumMap<>(Tally.class);
  private final Map<Tally, double[]> squares = new EnumMap<>(Tally.class);

  Totals(Graph graph) {
    this.graph = graph;
  }

  synchronized void add(Tallies tallies, Set<Tally> wanted, boolean withSquares) {
    for (Tally tally : wanted) {
      sums.merge(tally, tallies.get(tally, false), Totals::sum);
      if (withSquares) {
        squares.merge(tally, tallies.get(tally, true), Totals::sum);
      }
    }
  }

  private static double[] sum(double[] total, double[] more) {
    for (int i = 0; i < total.length; i++) {
      total[i] += more[i];
    }
    return total;
  }

  public boolean isSymmetric() {
    return graph.symmetric;
  }

  /** Returns a new array, with an entry for each vertex. */
  public double[] ofVertices(Tally tally, boolean squared) {
    double[] own = requireNonNull((squared ? squares : sums).get(tally));
    double[] result =
        graph.trees == null ? new double[graph.label.length] : graph.trees.scores.clone();
    for (int vertex = 0; vertex < result.length; vertex++) {
      result[vertex] += graph.label[vertex] < 0 ? 0 : own[graph.label[vertex]];
    }
    return result;
  }

  /**
   * Returns a new array with an entry for each edge, for {@link #toMatrix}.
   *
   * @param undirected whether to add the two ways of each edge. A source uses only one, so their
   *     squares add too.
   */
  public double[] ofEdges(boolean squared, boolean undirected) {
    double[] own = requireNonNull((squared ? squares : sums).get(Tally.EDGE));
    Adjacency edges = graph.given;
    double[] result = new double[edges.edges()];
    int[] nextTwin = edges.start.clone();
    for (int vertex = 0; vertex < edges.vertices(); vertex++) {
      for (int k = edges.start[vertex], at = graph.out.start[graph.label[vertex]];
          k < edges.start[vertex + 1];
          k++, at++) {
        result[k] += own[at];
        if (undirected) {
          result[nextTwin[edges.neighbours[k]]++] += own[at];
        }
      }
    }
    return result;
  }

  /** Parallel edges have equal values, and become one entry. */
  public CsrMatrix toMatrix(double[] ofEdges) {
    Adjacency edges = graph.given;
    CsrMatrix.Builder matrix = CsrMatrix.builder(edges.vertices(), edges.vertices());
    for (int vertex = 0; vertex < edges.vertices(); vertex++) {
      for (int k = edges.start[vertex];
          k < edges.start[vertex + 1];
          k += edges.parallels(vertex, k, edges.neighbours[k])) {
        matrix.add(vertex, edges.neighbours[k], ofEdges[k]);
      }
    }
    return matrix.finish(1);
  }
}
