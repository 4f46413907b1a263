package org.sparsetune.graph;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.graph.internal.Estimates;
import org.sparsetune.graph.internal.Graph;
import org.sparsetune.graph.internal.Shuffle;
import org.sparsetune.graph.internal.Sweeps;
import org.sparsetune.graph.internal.Tally;
import org.sparsetune.graph.internal.Totals;

/**
 * Betweenness centrality by Brandes' algorithm: for each vertex, the sum over all pairs of other
 * vertices of the share of their shortest paths that pass through it. The same searches can score
 * the edges, and give closeness and harmonic centrality.
 *
 * <p>Each stored entry (i, j) is an edge from i to j, of length 1 unless it is weighted. Self-loops
 * change nothing, and pairs with no path add nothing. Path counts do not overflow. With several
 * threads, the last bits of the scores can differ between runs. Each setter returns a changed copy.
 */
public final class Betweenness {
  /** Fewer sources would too often miss the few that give a vertex most of its score. */
  private static final int FIRST_SAMPLE = 128;

  private final CsrMatrix graph;
  private @Nullable CsrMatrix lengths;
  private boolean bothWays;
  private boolean scoresEdges;
  private boolean scoresCloseness;
  private double tolerance = Double.POSITIVE_INFINITY;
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
    copy.lengths = lengths;
    copy.bothWays = bothWays;
    copy.scoresEdges = scoresEdges;
    copy.scoresCloseness = scoresCloseness;
    copy.tolerance = tolerance;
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

  /** Each entry is an edge both ways, but each ordered pair counts, as in a directed graph. */
  public Betweenness bothWays(boolean wanted) {
    return with(copy -> copy.bothWays = wanted);
  }

  /**
   * Each value is its edge's length, which must be above 0. Two paths tie if their lengths differ
   * by less than 1e-10 of their sum. In an undirected graph, the smaller of two twin entries
   * counts.
   */
  public Betweenness weighted(boolean wanted) {
    return with(copy -> copy.lengths = wanted ? graph : null);
  }

  /**
   * Takes the lengths from a second matrix, so that the graph's own values can count parallel
   * edges.
   */
  public Betweenness lengths(CsrMatrix matrix) {
    if (matrix.rows() != graph.rows() || matrix.cols() != graph.cols()) {
      throw new IllegalArgumentException(
          "the graph has "
              + graph.rows()
              + " vertices, but the lengths are "
              + matrix.rows()
              + " x "
              + matrix.cols());
    }
    return with(copy -> copy.lengths = matrix);
  }

  /** Also gives {@link Centrality#edgeScores}. */
  public Betweenness edges(boolean wanted) {
    return with(copy -> copy.scoresEdges = wanted);
  }

  /**
   * Also gives {@link Centrality#closeness}, {@link Centrality#scaledCloseness} and {@link
   * Centrality#harmonic}.
   */
  public Betweenness closeness(boolean wanted) {
    return with(copy -> copy.scoresCloseness = wanted);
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
          copy.tolerance = Double.POSITIVE_INFINITY;
          copy.seed = newSeed;
        });
  }

  /**
   * Samples ever more sources, until no error bar is over this share of the highest score of its
   * kind. If that takes all sources, the scores are exact.
   */
  public Betweenness sampledUntil(double relativeError, long newSeed) {
    if (!(relativeError > 0 && relativeError < 1)) {
      throw new IllegalArgumentException(
          "the error is a share of the highest score, between 0 and 1, but is " + relativeError);
    }
    return sampled(FIRST_SAMPLE, newSeed).with(copy -> copy.tolerance = relativeError);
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

  /**
   * The listener is told, on the calling thread, the share of the sources that are done. It never
   * falls. With {@link #sampledUntil} it is the share of all sources, and jumps to 1 at the end.
   */
  public Betweenness progress(DoubleConsumer listener) {
    return with(copy -> copy.progress = requireNonNull(listener, "listener"));
  }

  /**
   * Computes the scores.
   *
   * @throws IllegalArgumentException if a length is not above 0, or past 2^29 vertices or 2^31 - 9
   *     edges, counted both ways
   * @throws CancellationException if the calling thread is interrupted
   */
  public Centrality compute() {
    if (repeats && graph.equals(lengths)) {
      throw new IllegalArgumentException(
          "the values cannot be both lengths and counts of edges; give the lengths in a second matrix");
    }
    Set<Tally> wanted = EnumSet.of(Tally.VERTEX);
    if (scoresEdges) {
      wanted.add(Tally.EDGE);
    }
    if (scoresCloseness) {
      wanted.addAll(EnumSet.of(Tally.REACH, Tally.DISTANCE, Tally.HARMONIC));
    }
    boolean folds = sources == null && samples >= graph.rows() && wanted.size() == 1;
    Graph prepared = new Graph(graph, lengths, repeats, undirected || bothWays, folds);
    int[] possible =
        sources != null
            ? sources
            : Shuffle.all(prepared.possibleSources(), new SplittableRandom(seed));
    int count = sources != null ? possible.length : Math.min(samples, possible.length);

    try (Sweeps sweeps = new Sweeps(prepared, wanted, count, count < possible.length, options)) {
      for (int done = 0; ; ) {
        int most = tolerance < 1 ? possible.length : count;
        sweeps.add(Arrays.copyOfRange(possible, done, count), progressFrom(done, count, most));
        done = count;
        Totals totals = sweeps.totals();
        Estimates estimates = new Estimates(totals, wanted, possible, done, undirected, normalised);
        count = nextSample(estimates, possible.length);
        if (count == done) {
          if (done < most) {
            progress.accept(1);
          }
          Scores edges = estimates.edges;
          return new Centrality(
              estimates,
              edges == null
                  ? null
                  : new EdgeScores(
                      totals.toMatrix(edges.values()), totals.toMatrix(edges.errors())),
              prepared.edges());
        }
      }
    }
  }

  private DoubleConsumer progressFrom(int done, int count, int most) {
    return share -> progress.accept((done + share * (count - done)) / most);
  }

  /** The error's square falls as 1 / k - 1 / N. That is trusted for at most a doubling. */
  private int nextSample(Estimates estimates, int population) {
    int done = estimates.sources;
    double excess = estimates.sampled && tolerance < 1 ? estimates.relativeError() / tolerance : 0;
    if (excess <= 1) {
      return done;
    }
    double enough = 1 / (1.0 / population + (1.0 / done - 1.0 / population) / (excess * excess));
    return (int)
        Math.min(
            population,
            Double.isNaN(enough) ? 2.0 * done : Math.clamp(enough, 1.25 * done, 2.0 * done));
  }
}
