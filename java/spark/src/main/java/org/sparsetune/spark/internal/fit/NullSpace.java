package org.sparsetune.spark.internal.fit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * What a {@link Probe} has shown of a null space, and two ways to the shortest of the fits that
 * differ by it: to remove it from x, or to weigh the columns so that a fit never enters it.
 */
final class NullSpace {
  /**
   * Each dimension takes a probe, which slows the jobs. On dummies of very unequal counts this way
   * took 49 jobs, and even weights 471.
   */
  private static final int MAX_PROBES = 64;

  /** The vectors that a probe holds, without those that it can do without. */
  private static final int VECTORS_PER_PROBE = 8;

  private final Probe first;
  private final ScaledMatrix matrix;

  /** The columns that depend on others. */
  private final int[] dependent;

  NullSpace(Probe first) {
    this.first = first;
    matrix = first.matrix;
    double impurity = first.impurity();
    dependent =
        IntStream.range(0, first.x.length)
            .filter(j -> Math.abs(first.x[j] * matrix.norms[j]) > impurity)
            .toArray();
  }

  private DoubleSummaryStatistics weights() {
    return IntStream.of(dependent).mapToDouble(j -> matrix.weights[j]).summaryStatistics();
  }

  double largestNorm() {
    return 1 / weights().getMin();
  }

  /** Returns the ratio of the largest dependent column to the smallest. */
  double spread() {
    return dependent.length == 0 ? 1 : weights().getMax() / weights().getMin();
  }

  /** Returns weights that are equal for all dependent columns, so that a fit is the shortest. */
  double[] evenWeights() {
    double[] even = matrix.weights.clone();
    double least = weights().getMin();
    IntStream.of(dependent).forEach(j -> even[j] = least);
    return even;
  }

  /**
   * Removes the null space from x, if it has few dimensions.
   *
   * @return the 2-norm of the error that this may have left, which is infinite if it gave up
   */
  double removeFrom(double[] x, Rounds rounds, RandomGenerator random) {
    // The square of a random vector's length is about its dimension.
    double square = Math.pow(matrix.length(first.x), 2);
    int count = (int) Math.min(dependent.length, square + 3 * Math.sqrt(square) + 5);
    if (count
        > Math.min(
            MAX_PROBES,
            matrix.equations.limits.perJob((long) VECTORS_PER_PROBE * x.length * Double.BYTES))) {
      return Double.POSITIVE_INFINITY;
    }
    List<Probe> probes = Stream.generate(() -> new Probe(matrix, random)).limit(count).toList();
    rounds.run(probes);
    if (probes.stream().anyMatch(probe -> probe.rest == Probe.Rest.UNRESOLVED)) {
      return Double.POSITIVE_INFINITY;
    }
    List<Probe> found =
        Stream.concat(Stream.of(first), probes.stream())
            .filter(probe -> probe.rest == Probe.Rest.NULL_VECTOR)
            .toList();
    double impurity = found.stream().mapToDouble(Probe::impurity).max().orElseThrow();
    Span scaled =
        Span.of(
            found.stream()
                .map(probe -> dependentPart(Vectors.times(matrix.norms, probe.x)))
                .toList(),
            Math.sqrt(impurity));
    // With no probe to spare, there may be more dimensions.
    if (scaled.basis.size() > count) {
      return Double.POSITIVE_INFINITY;
    }
    Span own =
        Span.of(scaled.basis.stream().map(unit -> Vectors.times(matrix.weights, unit)).toList(), 0);
    double tilt = impurity / Math.min(1, scaled.shortest) * weights().getMax() / own.shortest;
    double error = tilt * Vectors.norm(dependentPart(x));
    Vectors.orthogonalise(x, own.basis);
    return error;
  }

  private double[] dependentPart(double[] vector) {
    double[] part = new double[vector.length];
    IntStream.of(dependent).forEach(j -> part[j] = vector[j]);
    return part;
  }

  /**
   * An orthonormal basis for some vectors.
   *
   * @param shortest the least that any of them added, which is about their smallest singular value
   */
  private record Span(List<double[]> basis, double shortest) {
    /** Takes the longest first, and changes them all. */
    static Span of(List<double[]> vectors, double negligible) {
      List<double[]> basis = new ArrayList<>();
      double shortest = 0;
      while (basis.size() < vectors.size()) {
        double[] longest = Collections.max(vectors, Comparator.comparingDouble(Vectors::norm));
        if (Vectors.norm(longest) <= negligible) {
          break;
        }
        shortest = Vectors.extend(basis, longest);
        vectors.forEach(vector -> Vectors.orthogonalise(vector, List.of(basis.getLast())));
      }
      return new Span(basis, shortest);
    }
  }
}
