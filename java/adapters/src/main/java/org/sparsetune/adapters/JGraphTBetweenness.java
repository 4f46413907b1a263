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
 * Betweenness of a JGraphT graph, with the scores of its {@code BetweennessCentrality}. Weights are
 * lengths, and parallel edges give distinct paths. It needs {@code sparsetune-graph}.
 *
 * <p>Unlike JGraphT, it lets paths tie whose lengths differ only by rounding.
 */
public final class JGraphTBetweenness<V> implements VertexScoringAlgorithm<V, Double> {
  private record Ends(int from, int to) implements Comparable<Ends> {
    /** Keeps look-ups quick where hash codes collide, as those of small pairs do. */
    @Override
    public int compareTo(Ends other) {
      return from != other.from ? Integer.compare(from, other.from) : Integer.compare(to, other.to);
    }
  }

  /** The shortest of some parallel edges, and how many are that short. */
  private record Shortest(double length, int count) {
    Shortest with(Shortest other) {
      return length == other.length
          ? new Shortest(length, count + other.count)
          : length < other.length ? this : other;
    }
  }

  private final Map<V, Double> scores = new LinkedHashMap<>();

  /**
   * Computes the exact, raw scores.
   *
   * @throws IllegalArgumentException if a weight is not above 0, or only some edges are directed
   */
  public <E> JGraphTBetweenness(Graph<V, E> graph) {
    this(graph, false);
  }

  /**
   * As in JGraphT, {@code normalize} divides by (n - 1)(n - 2), even if the graph is undirected.
   */
  public <E> JGraphTBetweenness(Graph<V, E> graph, boolean normalize) {
    this(graph, UnaryOperator.identity());
    double pairs = (scores.size() - 1.0) * (scores.size() - 2.0);
    scores.replaceAll((_, score) -> normalize && pairs > 0 ? score / pairs : score);
  }

  /**
   * Computes the scores with changed settings, such as {@code b -> b.sampled(256, 1)}. Vertices are
   * numbered in the graph's order.
   */
  public <E> JGraphTBetweenness(Graph<V, E> graph, UnaryOperator<Betweenness> settings) {
    if (graph.getType().isMixed()) {
      throw new IllegalArgumentException("all edges must be directed, or all undirected");
    }
    int size = graph.vertexSet().size();
    CsrMatrix.Builder counts = CsrMatrix.builder(size, size);
    CsrMatrix.Builder lengths = CsrMatrix.builder(size, size);
    Map<Ends, Shortest> edges = shortestEdges(graph);
    edges.forEach(
        (ends, shortest) -> {
          counts.add(ends.from(), ends.to(), shortest.count());
          lengths.add(ends.from(), ends.to(), shortest.length());
        });
    try (CsrMatrix matrix = counts.finish(1);
        CsrMatrix weights = lengths.finish(1)) {
      Betweenness hops =
          Betweenness.of(matrix).undirected(graph.getType().isUndirected()).repeatedEdges(true);
      boolean weighted =
          edges.values().stream().mapToDouble(Shortest::length).distinct().limit(2).count() > 1;
      double[] computed =
          settings.apply(weighted ? hops.lengths(weights) : hops).compute().scores();
      graph.vertexSet().forEach(vertex -> scores.put(vertex, computed[scores.size()]));
    }
  }

  private static <V, E> Map<Ends, Shortest> shortestEdges(Graph<V, E> graph) {
    Map<V, Integer> numbers = new HashMap<>();
    graph.vertexSet().forEach(vertex -> numbers.put(vertex, numbers.size()));
    Map<Ends, Shortest> edges = new HashMap<>();
    for (E edge : graph.edgeSet()) {
      int from = requireNonNull(numbers.get(graph.getEdgeSource(edge)));
      int to = requireNonNull(numbers.get(graph.getEdgeTarget(edge)));
      double length = graph.getEdgeWeight(edge);
      if (from != to && !(length > 0 && Double.isFinite(length))) {
        throw new IllegalArgumentException(
            "the edge "
                + edge
                + " has the weight "
                + length
                + ", but a length must be finite and above 0; AsUnweightedGraph drops weights");
      }
      if (from != to) {
        boolean turns = graph.getType().isUndirected() && from < to;
        edges.merge(
            turns ? new Ends(to, from) : new Ends(from, to),
            new Shortest(length, 1),
            Shortest::with);
      }
    }
    return edges;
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
