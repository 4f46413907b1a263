package org.sparsetune.graph.internal;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.graph.Scores;

/**
 * Turns sums over sources into scores. From a sample of k of the N possible sources, drawn without
 * replacement, a sum is estimated as N times the mean, with the variance N² (1 - k / N) s² / k.
 */
public final class Estimates {
  /**
   * If no source in a sample shows something, up to this many in every N / k may, with 95%
   * confidence.
   */
  private static final double UNSEEN = 3;

  /**
   * How many times its estimate the missed sources may give a score. Where edges go both ways, they
   * give about what the sample shows from the other end. For directed graphs this was fitted to
   * real ones.
   */
  private static final double DIRECTED_MISSED = 10;

  public final int sources;
  public final boolean sampled;
  public final Scores betweenness;
  public final @Nullable Scores edges;
  public final @Nullable Scores closeness;
  public final @Nullable Scores scaledCloseness;
  public final @Nullable Scores harmonic;

  /** The share of the other vertices that reach each vertex. */
  public final @Nullable Scores reach;

  private final Totals totals;
  private final int population;
  private final BitSet chosen = new BitSet();
  private final BitSet possible = new BitSet();

  /** Takes the possible sources, of which the first {@code sources} have been searched from. */
  public Estimates(
      Totals totals,
      Set<Tally> wanted,
      int[] shuffled,
      int sources,
      boolean undirected,
      boolean normalised) {
    this.totals = totals;
    this.sources = sources;
    population = shuffled.length;
    sampled = sources < population;
    for (int i = 0; sampled && i < population; i++) {
      possible.set(shuffled[i]);
    }
    for (int i = 0; sampled && i < sources; i++) {
      chosen.set(shuffled[i]);
    }

    Scores dependencies = widened(ofVertices(Tally.VERTEX), this::missedPaths);
    double others = dependencies.values().length - 1;
    double ways = undirected ? 2 : 1;
    betweenness =
        normalised ? share(dependencies, others * (others - 1)) : divided(dependencies, ways);
    Scores flows =
        wanted.contains(Tally.EDGE) ? widened(ofEdges(undirected), this::missedPaths) : null;
    edges =
        flows == null
            ? null
            : normalised ? share(flows, others * (others + 1)) : divided(flows, ways);
    boolean distances = wanted.contains(Tally.DISTANCE);
    harmonic =
        distances
            ? divided(
                widened(ofVertices(Tally.HARMONIC), sum -> UNSEEN * sum / sources),
                normalised ? Math.max(1, others) : 1)
            : null;
    closeness =
        distances ? inverted(normalised ? meanDistances() : ofVertices(Tally.DISTANCE)) : null;
    reach = distances ? divided(ofVertices(Tally.REACH), Math.max(1, others)) : null;
    scaledCloseness =
        reach == null
            ? null
            : divided(
                scaled(inverted(meanDistances()), reach), normalised ? 1 : Math.max(1, others));
  }

  /** Multiplies each closeness by the share that reaches its vertex, or gives 0 if none does. */
  private static Scores scaled(Scores closeness, Scores reach) {
    double[] values = closeness.values();
    double[] errors = closeness.errors();
    for (int vertex = 0; vertex < values.length; vertex++) {
      double share = reach.values()[vertex];
      errors[vertex] =
          share == 0
              ? 0
              : Math.hypot(share * errors[vertex], values[vertex] * reach.errors()[vertex]);
      values[vertex] = share == 0 ? 0 : share * values[vertex];
    }
    return closeness;
  }

  /** Returns the largest error of any kind of score, as a share of that kind's highest, or NaN. */
  public double relativeError() {
    return Stream.of(betweenness, edges, closeness, scaledCloseness, harmonic)
        .filter(Objects::nonNull)
        .mapToDouble(Estimates::relativeError)
        .max()
        .orElseThrow();
  }

  /** Returns the largest error as a share of the highest score, or NaN if no score is above 0. */
  private static double relativeError(Scores scores) {
    double[] values = scores.values();
    double[] errors = scores.errors();
    double highest = 0;
    double largest = 0;
    for (int i = 0; i < values.length; i++) {
      highest = values[i] > highest ? values[i] : highest;
      largest = errors[i] > largest ? errors[i] : largest;
    }
    return highest > 0 ? largest / highest : Double.NaN;
  }

  /** A search adds nothing to its own source, so each vertex has a sample of the others. */
  private Scores ofVertices(Tally tally) {
    double[] values = totals.ofVertices(tally, false);
    double[] errors = sampled ? totals.ofVertices(tally, true) : new double[values.length];
    for (int vertex = 0; sampled && vertex < values.length; vertex++) {
      scaleUp(
          values,
          errors,
          vertex,
          sources - (chosen.get(vertex) ? 1 : 0),
          population - (possible.get(vertex) ? 1 : 0));
    }
    return new Scores(values, errors);
  }

  private Scores ofEdges(boolean undirected) {
    double[] values = totals.ofEdges(false, undirected);
    double[] errors = sampled ? totals.ofEdges(true, undirected) : new double[values.length];
    for (int edge = 0; sampled && edge < values.length; edge++) {
      scaleUp(values, errors, edge, sources, population);
    }
    return new Scores(values, errors);
  }

  /**
   * A score often comes in good part from a few sources close by. A sample that misses them shows
   * no sign of it, so its error bar allows for what they may give.
   */
  private Scores widened(Scores scores, DoubleUnaryOperator missed) {
    double unsampled = Math.sqrt(1 - (double) sources / population);
    double[] errors = scores.errors();
    for (int i = 0; sampled && i < errors.length; i++) {
      double more = unsampled * missed.applyAsDouble(scores.values()[i]);
      errors[i] = Math.sqrt(errors[i] * errors[i] + more * more);
    }
    return scores;
  }

  /** One source in every N / k may have half the graph behind the vertex or edge. */
  private double missedPaths(double estimate) {
    double each = (double) population / sources;
    double mostMissed = totals.isSymmetric() ? estimate : DIRECTED_MISSED * estimate;
    return Math.min(mostMissed, each * population / 2) + UNSEEN * each;
  }

  /** Replaces a sum and a sum of squares by an estimate and its error. */
  private static void scaleUp(double[] sums, double[] squares, int i, int count, int all) {
    squares[i] = all * errorOfMean(sums[i], squares[i], count, (double) count / all);
    sums[i] *= (double) all / Math.max(1, count);
  }

  private static double errorOfMean(double sum, double squares, double count, double sampledShare) {
    if (count < 2) {
      return Double.NaN;
    }
    double freedom = count - 1;
    double variance = Math.max(0, squares - sum * sum / count) / freedom;
    // The series of Student's quantile for 95%.
    double quantile = 1.96 + (2.37 + (2.82 + 2.56 / freedom) / freedom) / freedom;
    return quantile * Math.sqrt(variance / count * (1 - sampledShare));
  }

  private Scores meanDistances() {
    double[] reach = totals.ofVertices(Tally.REACH, false);
    double[] values = totals.ofVertices(Tally.DISTANCE, false);
    double[] errors = sampled ? totals.ofVertices(Tally.DISTANCE, true) : new double[values.length];
    for (int vertex = 0; vertex < values.length; vertex++) {
      errors[vertex] =
          sampled
              ? errorOfMean(
                  values[vertex], errors[vertex], reach[vertex], (double) sources / population)
              : 0;
      values[vertex] /= Math.max(1, reach[vertex]);
    }
    return new Scores(values, errors);
  }

  private Scores inverted(Scores distances) {
    double[] values = distances.values();
    double[] errors = distances.errors();
    for (int vertex = 0; vertex < values.length; vertex++) {
      values[vertex] = values[vertex] > 0 ? 1 / values[vertex] : Double.NaN;
      errors[vertex] = sampled ? errors[vertex] * values[vertex] * values[vertex] : 0;
    }
    return distances;
  }

  private static Scores divided(Scores scores, double divisor) {
    for (int i = 0; i < scores.values().length; i++) {
      scores.values()[i] /= divisor;
      scores.errors()[i] /= divisor;
    }
    return scores;
  }

  /** Rounding, and for edges an unlucky sample, could pass 1. */
  private static Scores share(Scores scores, double pairs) {
    double[] values = divided(scores, Math.max(1, pairs)).values();
    Arrays.setAll(values, i -> Math.min(1, values[i]));
    return scores;
  }
}
