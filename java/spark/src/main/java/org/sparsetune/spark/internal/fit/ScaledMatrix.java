package org.sparsetune.spark.internal.fit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.NormalEquations;

/**
 * B = [A; λ I] W, where the weights W bring each column to a norm of at most 1. An empty column has
 * the weight 0, and so takes no part. The unknowns of B are y, and the caller's are x = W y.
 */
final class ScaledMatrix {
  /** What rounding leaves in a product with a formed BᵀB, whose entries are long sums. */
  private static final double FORMED_ROUNDING = 1e-13;

  final NormalEquations equations;
  final double damping;

  /** The norms of the columns of [A; λ I], and 0 for an empty column of A. */
  final double[] norms;

  final double[] weights;

  /** What rounding leaves in a product with B or Bᵀ. */
  final double rounding;

  /** A vector is in the null space if B shrinks it to this share. */
  final double nullShare;

  /** No smaller eigenvalue of BᵀB shows in the products. */
  final double minCurvature;

  private final LinearOperator gram;

  ScaledMatrix(
      NormalEquations equations,
      double damping,
      double[] norms,
      double[] weights,
      @Nullable LinearOperator formedGram) {
    this.equations = equations;
    this.damping = damping;
    this.norms = norms;
    this.weights = weights;
    gram = formedGram == null ? equations.gram() : formedGram;
    rounding = equations.rounding();
    nullShare = 4 * rounding;
    minCurvature = formedGram == null ? rounding * rounding : FORMED_ROUNDING;
  }

  /** Returns the 2-norm of the y that belongs to x. */
  double length(double[] x) {
    return Vectors.norm(
        IntStream.range(0, x.length)
            .mapToDouble(j -> weights[j] == 0 ? 0 : x[j] / weights[j])
            .toArray());
  }

  /** Returns BᵀB p for each p. */
  double[][] gramTimes(List<double[]> directions) {
    double[][] x = directions.stream().map(p -> Vectors.times(weights, p)).toArray(double[][]::new);
    double[][] y = new double[x.length][weights.length];
    gram.multiply(x, y);
    Arrays.setAll(y, v -> weighted(y[v], damping, x[v]));
    return y;
  }

  /** Returns W (g + factor λ x). */
  double[] weighted(double[] g, double factor, double[] x) {
    double[] sum = new double[g.length];
    Arrays.setAll(sum, j -> weights[j] * (g[j] + factor * (damping * x[j])));
    return sum;
  }
}
