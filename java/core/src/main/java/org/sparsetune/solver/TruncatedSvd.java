package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.eigen.ColumnMoments;
import org.sparsetune.internal.eigen.Findings;
import org.sparsetune.internal.eigen.SearchSettings;
import org.sparsetune.internal.eigen.SingularSearch;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.face.GivenMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.SolveArguments;

/**
 * Finds the largest singular values of a matrix of any shape, and their vectors. Like {@link
 * Eigensolver}, it gives the same bits for any number of threads.
 *
 * <p>A triplet has converged when ‖A v - σ u‖ and ‖Aᵀ u - σ v‖, computed afresh, are at most the
 * tolerance times σ, or are down to the rounding of the largest σ. That rounding hides no smaller
 * value: each has three digits, or is zero beside every row and column.
 */
public final class TruncatedSvd {
  private final GivenMatrix matrix;
  private final SearchSettings settings;
  private boolean isCentred;

  private TruncatedSvd(GivenMatrix matrix, Options options) {

    this.matrix = matrix;
    settings = new SearchSettings(Insides.of(options), matrix.hasCostlyCalls());
  }

  /** Returns {@link #of(CsrMatrix, Options)} with the default options. */
  public static TruncatedSvd of(CsrMatrix matrix) {
    return of(matrix, Options.defaults());
  }

  /** Returns a solver for a matrix, which must stay open until its last search ends. */
  public static TruncatedSvd of(CsrMatrix matrix, Options options) {
    return new TruncatedSvd(GivenMatrix.of(matrix), options);
  }

  /** Returns {@link #of(LinearOperator, Options)} with a plan's own threads, or else all. */
  public static TruncatedSvd of(LinearOperator operator) {
    return of(operator, GivenMatrix.defaultsFor(operator));
  }

  /** Returns a solver for an operator that has {@link LinearOperator#multiplyTransposed}. */
  public static TruncatedSvd of(LinearOperator operator, Options options) {
    return new TruncatedSvd(GivenMatrix.of(operator), options);
  }

  /**
   * Takes each column's mean from that column, so that the right vectors are the principal
   * components of the rows. The matrix is not changed, and no dense copy is made.
   */
  public synchronized TruncatedSvd subtractColumnMeans() {
    isCentred = true;
    return this;
  }

  /** Sets the relative residual to reach. The default is 1e-8, and 0 asks for all digits. */
  public synchronized TruncatedSvd tolerance(double relative) {
    settings.setTolerance(relative);
    return this;
  }

  /** Sets the iteration limit. The default is 10,000. */
  public synchronized TruncatedSvd maxIterations(int limit) {
    settings.maxIterations = SolveArguments.atLeast(0, limit, "the iteration limit");
    return this;
  }

  /** Sets the seed of the random starting vectors. The default is 0. */
  public synchronized TruncatedSvd seed(long seed) {
    settings.seed = seed;
    return this;
  }

  /** Sets who hears of each iteration and its largest residual, and may cancel the search. */
  public synchronized TruncatedSvd listener(SolveListener progress) {
    settings.listener = requireNonNull(progress, "listener")::proceed;
    return this;
  }

  /**
   * Returns the triplets with the largest values.
   *
   * @throws IllegalArgumentException if the matrix is not finite, or an operator's two products are
   *     not those of one matrix
   * @throws OutOfMemoryError with their size, if the vectors cannot fit
   */
  public synchronized SingularTriplets largest(int count) {
    try (Operator a = matrix.open(settings.resources)) {
      ColumnMoments moments = new ColumnMoments(a, isCentred);
      Findings found = SingularSearch.largest(a, isCentred ? moments : null, count, settings);
      return new SingularTriplets(found, a.rows(), moments.means, moments.norm());
    }
  }
}
