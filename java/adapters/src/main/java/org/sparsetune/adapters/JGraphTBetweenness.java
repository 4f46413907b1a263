package org.sparsetune.adapters;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jgrapht.Graph;
import org.jgrapht.alg.interfaces.VertexScoringAlgorithm;
import org.sparsetune.CsrMatrix;
import org.sparsetune.graph.Betweenness;

/**
 * Betweenness of a JGraphT graph, with the raw scores of its {@code BetweennessCentrality}.
 * Parallel edges give distinct paths. It needs {@code sparsetune-graph}.
 */
public final class JGraphTBetweenness<V> implements VertexScoringAlgorithm<V, Double> {
  private final Map<V, Double> scores = new LinkedHashMap<>();

  /**
   * Computes the exact scores.
   *
   * @throws IllegalArgumentException if the edges' weights differ or are not positive, or only some
   *     edges are directed
   */
  public <E> JGraphTBetweenness(Graph<V, E> graph) {
    this(graph, UnaryOperator.identity());
  }

  /**
   * Computes the scores with changed settings, such as {@code b -> b.sampled(256, 1)}. Vertices are
   * numbered in the graph's order.
   */
  public <E> JGraphTBetweenness(Graph<V, E> graph, UnaryOperator<Betweenness> settings) {
    double[] weights =
        graph.edgeSet().stream().mapToDouble(graph::getEdgeWeight).distinct().limit(2).toArray();
    boolean countsHops =
        weights.length == 0
            || (weights.length == 1 && weights[0] > 0 && Double.isFinite(weights[0]));
    if (graph.getType().isMixed() || !countsHops) {
      throw new IllegalArgumentException(
          "all edges must have one weight, finite and above 0, and be directed or undirected alike; AsUnweightedGraph drops weights");
    }
    Map<V, Integer> numbers = new HashMap<>();
    graph.vertexSet().forEach(vertex -> numbers.put(vertex, numbers.size()));
    boolean undirected = graph.getType().isUndirected();
    CsrMatrix.Builder edges = CsrMatrix.builder(numbers.size(), numbers.size());
    for (E edge : graph.edgeSet()) {
      int from = requireNonNull(numbers.get(graph.getEdgeSource(edge)));
      int to = requireNonNull(numbers.get(graph.getEdgeTarget(edge)));
      edges.add(undirected ? Math.max(from, to) : from, undirected ? Math.min(from, to) : to, 1);
    }
    try (CsrMatrix matrix = edges.finish(1)) {
      double[] computed =
          settings
              .apply(Betweenness.of(matrix).undirected(undirected).repeatedEdges(true))
              .compute()
              .scores();
      graph.vertexSet().forEach(vertex -> scores.put(vertex, computed[scores.size()]));
    }
  }

  @Override
  public Map<V, Double> getScores() {
    return Collections.unmodifiableMap(scores);
  }

  @Override
  public Double getVertexScore(V vertex) {
    Double score = scores.get(vertex);
    if (score == null) {
      throw new IllegalArgumentException("the graph has no vertex " + vertex);
    }
    return score;
  }
}
