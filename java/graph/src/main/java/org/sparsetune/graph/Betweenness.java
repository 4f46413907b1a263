package org.sparsetune.graph;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.graph.internal.Graph;
import org.sparsetune.graph.internal.Sweeps;

/**
 * Betweenness centrality by Brandes' algorithm: for each vertex, the sum over all pairs of other
 * vertices of the share of their shortest paths that pass through it.
 *
 * <p>Each stored entry (i, j) is an edge from i to j, of length 1. Self-loops change nothing, and
 * pairs with no path add nothing. Path counts do not overflow. With several threads, the last bits
 * of the scores can differ between runs. Each setter returns a changed copy.
 */
public final class Betweenness {
  private final CsrMatrix graph;
  private boolean undirected;
  private boolean repeats;
  private boolean normalised;
  private int @Nullable [] sources;
  private int samples = Integer.MAX_VALUE;
  private long seed;
  private Options options = Options.defaults();
  private DoubleConsumer progress = _ -> {};

  private Betweenness(CsrMatrix graph) {
    this.graph = graph;
  }

  /**
   * Returns the settings for exact, raw scores of a directed graph.
   *
   * @throws IllegalArgumentException if the matrix is not square
   */
  public static Betweenness of(CsrMatrix graph) {
    if (graph.rows() != graph.cols()) {
      throw new IllegalArgumentException(
          "a graph's matrix is square, but this is " + graph.rows() + " x " + graph.cols());
    }
    return new Betweenness(graph);
  }

  private Betweenness with(Consumer<Betweenness> change) {
    Betweenness copy = new Betweenness(graph);
    copy.undirected = undirected;
    copy.repeats = repeats;
    copy.normalised = normalised;
    copy.sources = sources;
    copy.samples = samples;
    copy.seed = seed;
    copy.options = options;
    copy.progress = progress;
    change.accept(copy);
    return copy;
  }

  /** An entry in either triangle, or in both, is one edge both ways, and each pair counts once. */
  public Betweenness undirected(boolean wanted) {
    return with(copy -> copy.undirected = wanted);
  }

  /**
   * Each value is a whole number of parallel edges, which give distinct paths. In an undirected
   * graph, the larger of two twin entries counts. By default values are ignored.
   */
  public Betweenness repeatedEdges(boolean counted) {
    return with(copy -> copy.repeats = counted);
  }

  /** Divides the scores by the number of pairs of other vertices, so that they lie in [0, 1]. */
  public Betweenness normalised(boolean wanted) {
    return with(copy -> copy.normalised = wanted);
  }

  /**
   * Estimates the scores from {@code count} random sources among the vertices that have an edge
   * out, scaled up to all of those. With at least that many, the scores are exact.
   */
  public Betweenness sampled(int count, long newSeed) {
    if (count < 1) {
      throw new IllegalArgumentException(
          "there must be at least one source, but there are " + count);
    }
    return with(
        copy -> {
          copy.sources = null;
          copy.samples = count;
          copy.seed = newSeed;
        });
  }

  /** Counts only the paths from these distinct vertices, and scales nothing up. */
  public Betweenness sources(int... vertices) {
    int[] own = vertices.clone();
    BitSet seen = new BitSet();
    for (int vertex : own) {
      if (vertex < 0 || vertex >= graph.rows() || seen.get(vertex)) {
        throw new IllegalArgumentException(
            "source "
                + vertex
                + " is repeated, or outside a graph of "
                + graph.rows()
                + " vertices");
      }
      seen.set(vertex);
    }
    return with(copy -> copy.sources = own);
  }

  /** Takes the thread count and the back end. */
  public Betweenness options(Options newOptions) {
    return with(copy -> copy.options = requireNonNull(newOptions, "options"));
  }

  /** The listener is told, on the calling thread, the share of the sources that are done. */
  public Betweenness progress(DoubleConsumer listener) {
    return with(copy -> copy.progress = requireNonNull(listener, "listener"));
  }

  /**
   * Computes the scores.
   *
   * @throws IllegalArgumentException past 2^29 vertices or 2^31 - 9 edges, counted both ways
   * @throws CancellationException if the calling thread is interrupted
   */
  public Centrality compute() {
    try (Graph prepared = Graph.of(graph, undirected, repeats)) {
      int[] eligible =
          sources != null
              ? sources
              : IntStream.range(0, graph.rows()).filter(prepared::hasEdgeOut).toArray();
      int[] chosen =
          sources != null ? sources : Shuffle.first(eligible, samples, new SplittableRandom(seed));
      double[] scores = new Sweeps(prepared, chosen, options).sum(progress);
      if (chosen.length < eligible.length) {
        scaleUp(scores, chosen, eligible.length);
      }
      double orderedPairs = Math.max(1, (graph.rows() - 1.0) * (graph.rows() - 2.0));
      for (int vertex = 0; vertex < scores.length; vertex++) {
        scores[vertex] =
            normalised
                ? Math.min(1, scores[vertex] / orderedPairs) // rounding can pass 1
                : scores[vertex] / (undirected ? 2 : 1);
      }
      return new Centrality(scores, prepared.edges() / (undirected ? 2 : 1), chosen.length);
    }
  }

  /**
   * A search adds nothing to its own source. So each vertex takes the mean over the sampled sources
   * other than itself, times the number of eligible sources other than itself.
   */
  private static void scaleUp(double[] scores, int[] sample, int eligible) {
    BitSet sampled = new BitSet();
    IntStream.of(sample).forEach(sampled::set);
    for (int vertex = 0; vertex < scores.length; vertex++) {
      int others = sample.length - (sampled.get(vertex) ? 1 : 0);
      scores[vertex] *= (eligible - 1.0) / Math.max(1, others);
    }
  }
}
