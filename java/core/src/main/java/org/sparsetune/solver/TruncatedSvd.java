package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.eigen.Spectrum;

/**
 * Finds the largest singular values of a matrix of any shape, and their vectors. Like {@link
 * Eigensolver}, it needs the module {@code org.sparsetune:sparsetune-eigen}, and gives the same
 * bits for any number of threads.
 *
 * <p>A triplet has converged when ‖A v - σ u‖ and ‖Aᵀ u - σ v‖, computed afresh, are at most the
 * tolerance times σ, or are down to the rounding of the largest σ.
 */
public final class TruncatedSvd {
  private final Operand matrix;
  private SearchSettings settings;

  private TruncatedSvd(Operand matrix, Options options) {
    Spectrum.provider();
    this.matrix = matrix;
    settings = new SearchSettings(options);
  }

  /** Returns {@link #of(CsrMatrix, Options)} with the default options. */
  public static TruncatedSvd of(CsrMatrix matrix) {
    return of(matrix, Options.defaults());
  }

  /**
   * Returns a solver for a matrix, which must stay open until its last search ends.
   *
   * @throws UnsupportedOperationException if {@code sparsetune-eigen} is missing
   */
  public static TruncatedSvd of(CsrMatrix matrix, Options options) {
    return new TruncatedSvd(Operand.of(matrix), options);
  }

  /** Returns {@link #of(LinearOperator, Options)} with a plan's own threads, or else all. */
  public static TruncatedSvd of(LinearOperator operator) {
    return of(operator, Operand.of(operator).defaults());
  }

  /** Returns a solver for an operator that has {@link LinearOperator#multiplyTransposed}. */
  public static TruncatedSvd of(LinearOperator operator, Options options) {
    return new TruncatedSvd(Operand.of(operator), options);
  }

  /** Sets the relative residual to reach. The default is 1e-8, and 0 asks for all digits. */
  public synchronized TruncatedSvd tolerance(double relative) {
    settings = settings.withTolerance(relative);
    return this;
  }

  /** Sets the iteration limit. The default is 10,000. */
  public synchronized TruncatedSvd maxIterations(int limit) {
    settings = settings.withLimit(limit);
    return this;
  }

  /** Sets the seed of the random starting vectors. The default is 0. */
  public synchronized TruncatedSvd seed(long seed) {
    settings = settings.withSeed(seed);
    return this;
  }

  /** Sets who hears of each iteration and its largest residual, and may cancel the search. */
  public synchronized TruncatedSvd listener(SolveListener progress) {
    settings = settings.withListener(progress);
    return this;
  }

  /**
   * Returns the triplets with the largest values.
   *
   * @throws IllegalArgumentException if the matrix is not finite, or an operator's two products are
   *     not those of one matrix
   */
  public synchronized SingularTriplets largest(int count) {
    SearchSettings.checkCount(count, matrix.rows(), matrix.cols());
    if (count == 0) {
      return new SingularTriplets(
          Outcome.CONVERGED, 0, new double[0], new double[0][], new double[0][], new double[0]);
    }
    try (HubsFirst graph = HubsFirst.of(matrix, /* isSymmetric= */ false, count);
        OrderedOperator a = (graph == null ? matrix : graph.operand).ordered(settings.options());
        OrderedOperator transpose = a.transposed(settings.options());
        SingularSearch search =
            new SingularSearch(a, transpose, count, settings, this::notFinite)) {
      SingularTriplets triplets = search.run();
      if (graph != null) {
        graph.restoreRows(triplets.left());
        graph.restoreColumns(triplets.right());
      }
      return triplets;
    }
  }

  /** Names the first row whose product with zeros is not zero. */
  private String notFinite() {
    double[] product = new double[matrix.rows()];
    try (CsrMatrix entries = matrix.open();
        Plan plan = entries == null ? null : OrderedOperator.plan(entries, settings.options())) {
      (plan != null ? plan : requireNonNull(matrix.operator()))
          .multiply(new double[matrix.cols()], product);
    }
    return IntStream.range(0, product.length)
        .filter(row -> product[row] != 0)
        .mapToObj("row %d of the matrix, counted from 0, holds a NaN or an infinity"::formatted)
        .findFirst()
        .orElse("a product with the matrix is not finite");
  }
}
