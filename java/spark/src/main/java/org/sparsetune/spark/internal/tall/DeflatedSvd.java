package org.sparsetune.spark.internal.tall;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Eigenpairs;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.Outcome;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * Finds the largest singular values from the eigenpairs of AᵀA. One search cannot see a value far
 * below the largest, so it keeps only those that it sees clearly. The next search runs on P AᵀA P,
 * where P removes the vectors that were kept.
 */
public final class DeflatedSvd {
  /** Eigenvalues down to this share of the largest keep half of their digits. */
  private static final double CLEAR = 1e-8;

  /** An eigenvalue under this share of the terms in a product has fewer than three digits. */
  private static final double HIDDEN = 1e-11;

  /** Smaller squares have lost digits to underflow. */
  private static final double MIN_SQUARE = Double.MIN_NORMAL / Math.ulp(1.0);

  private static final Set<Outcome> RAN_TO_ITS_END =
      Set.of(Outcome.CONVERGED, Outcome.STAGNATED, Outcome.ILL_CONDITIONED);

  public final List<Double> values = new ArrayList<>();
  public final List<double[]> vectors = new ArrayList<>();
  public final Outcome outcome;
  public int iterations;

  public final NormalEquations matrix;
  private final RandomGenerator random = new SplittableRandom(1);

  public DeflatedSvd(
      NormalEquations matrix, int count, Function<LinearOperator, Eigensolver> solver) {
    this.matrix = matrix;
    outcome = search(count, solver);
  }

  private Outcome search(int count, Function<LinearOperator, Eigensolver> solver) {
    LinearOperator gram = matrix.formedGram().orElseGet(matrix::gram);
    double terms = 0;
    while (true) {
      Eigenpairs pairs = solver.apply(gram).largest(count - values.size());
      iterations += pairs.iterations();
      int clear = countClear(pairs, terms);
      int found = pairs.values().length;
      if (clear == found || !RAN_TO_ITS_END.contains(pairs.outcome())) {
        keep(pairs, found, /* polishes= */ false);
        return pairs.outcome();
      }

      keep(pairs, clear, /* polishes= */ true);
      double[] probe = Vectors.gaussian(random, matrix.size.cols());
      Vectors.orthogonalise(probe, vectors);
      double length =
          Math.sqrt(
              Math.abs(Vectors.dot(probe, projected(new double[][] {probe})[0]))
                  + Double.MIN_NORMAL);
      double size = Vectors.norm(Vectors.times(matrix.termNorms(), probe));
      if (isRounding(length, size)) {
        while (values.size() < count) {
          values.add(0.0);
          Vectors.extend(vectors, Vectors.gaussian(random, probe.length));
        }
        return Outcome.CONVERGED;
      }
      if (clear == 0) {
        keep(pairs, found, /* polishes= */ false);
        return pairs.converged() ? Outcome.ILL_CONDITIONED : pairs.outcome();
      }
      terms = length * size / Vectors.dot(probe, probe);
      gram = deflated(terms);
    }
  }

  /** Returns whether a product of this length is what rounding leaves of terms of this size. */
  private boolean isRounding(double length, double size) {
    double largest = Vectors.maxNorm(matrix.termNorms());
    return largest == 0 || length <= 4 * matrix.roundingOfTerms() * (size + Math.ulp(largest));
  }

  /** Counts the leading pairs that can be trusted. */
  private static int countClear(Eigenpairs pairs, double terms) {
    double[] squares = pairs.values();
    int last = squares.length - 1;
    return (int)
        IntStream.iterate(last, k -> k >= 0, k -> k - 1)
            .takeWhile(
                k ->
                    squares[k]
                            >= Math.max(CLEAR * squares[last], Math.max(HIDDEN * terms, MIN_SQUARE))
                        && (pairs.converged() || pairs.residuals()[k] <= CLEAR * squares[k]))
            .count();
  }

  /** Keeps the leading pairs. Polishing is one more product, so that P leaves nothing of them. */
  private void keep(Eigenpairs pairs, int count, boolean polishes) {
    double[][] leading =
        List.of(pairs.vectors()).reversed().subList(0, count).toArray(double[][]::new);
    for (double[] vector : polishes ? projected(leading) : leading) {
      Vectors.extend(vectors, vector);
    }
    for (int k = 1; k <= count; k++) {
      values.add(Math.sqrt(Math.max(0, pairs.values()[pairs.values().length - k])));
    }
  }

  /** Returns P AᵀA P x for each x. */
  private double[][] projected(double[][] x) {
    double[][] in = Stream.of(x).map(double[]::clone).toArray(double[][]::new);
    double[][] out = new double[x.length][matrix.size.cols()];
    Stream.of(in).forEach(vector -> Vectors.orthogonalise(vector, vectors));
    matrix.gram().multiply(in, out);
    Stream.of(out).forEach(vector -> Vectors.orthogonalise(vector, vectors));
    return out;
  }

  /**
   * Gives the kept vectors the eigenvalue -terms. The search then cannot find them again, and sees
   * how large the rounding of its products is.
   */
  private LinearOperator deflated(double terms) {
    return new SymmetricOperator(
        matrix.size.cols(),
        (x, y) -> {
          double[][] products = projected(x);
          for (int v = 0; v < x.length; v++) {
            System.arraycopy(products[v], 0, y[v], 0, y[v].length);
            for (double[] kept : vectors) {
              Vectors.addMultiple(-terms * Vectors.dot(kept, x[v]), kept, y[v]);
            }
          }
        });
  }
}
