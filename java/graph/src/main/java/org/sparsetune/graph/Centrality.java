package org.sparsetune.graph;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.graph.internal.Estimates;

/** The result of {@link Betweenness}. Its arrays and matrices are the caller's. */
public final class Centrality {
  private final Estimates estimates;
  private final @Nullable EdgeScores edgeScores;
  private final long edges;

  Centrality(Estimates estimates, @Nullable EdgeScores edgeScores, long edges) {
    this.estimates = estimates;
    this.edgeScores = edgeScores;
    this.edges = edges;
  }

  /** Returns each vertex's betweenness. */
  public double[] scores() {
    return estimates.betweenness.values();
  }

  /** Returns the error bar of each of the {@link #scores}, as {@link Scores} defines it. */
  public double[] errors() {
    return estimates.betweenness.errors();
  }

  /** Returns each edge's betweenness, if {@link Betweenness#edges} asked for it. */
  public EdgeScores edgeScores() {
    return requested(edgeScores, "edges");
  }

  /**
   * Returns 1 over the sum of the distances to each vertex from all that reach it, or NaN if none
   * does. Normalised, it is 1 over their mean. It needs {@link Betweenness#closeness}.
   */
  public Scores closeness() {
    return requested(estimates.closeness, "closeness");
  }

  /**
   * Returns closeness as Wasserman and Faust scale it, which is the one to rank by. If a share f of
   * the other vertices reach a vertex, its normalised closeness is multiplied by f, and its raw one
   * by f². So a vertex in a small component scores low, and in a connected graph nothing changes.
   */
  public Scores scaledCloseness() {
    return requested(estimates.scaledCloseness, "closeness");
  }

  /**
   * Returns whether every vertex reaches every other, as far as the searches show. It needs {@link
   * Betweenness#closeness}.
   */
  public boolean isConnected() {
    return Arrays.stream(requested(estimates.reach, "closeness").values())
        .allMatch(share -> share > 1 - 1e-12);
  }

  /**
   * Returns the sum of the inverse distances to each vertex. Normalised, it is divided by n - 1. It
   * needs {@link Betweenness#closeness}.
   */
  public Scores harmonic() {
    return requested(estimates.harmonic, "closeness");
  }

  private static <T> T requested(@Nullable T scores, String setter) {
    if (scores == null) {
      throw new IllegalStateException(
          "these scores were not computed; ask for them with " + setter + "(true)");
    }
    return scores;
  }

  /** Counts the edges without self-loops, and each undirected edge once. */
  public long edges() {
    return edges;
  }

  /** Returns from how many vertices the paths were counted. */
  public int sources() {
    return estimates.sources;
  }

  /** Returns whether the scores are estimates from a sample. */
  public boolean isSampled() {
    return estimates.sampled;
  }
}
