package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.eigen.Pencil;
import org.sparsetune.internal.eigen.SearchSettings;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.face.GivenMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.SolveArguments;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;

/**
 * Finds the smallest or largest eigenvalues of A x = λ M x, for a symmetric A and an optional
 * symmetric positive definite mass M.
 *
 * <p>A pair has converged when ‖A x - λ M x‖, computed afresh, is at most the tolerance times |λ|
 * ‖M x‖, or is down to a rounding that leaves λ three digits or shows it to be zero. A search gives
 * the same bits on every run and for any number of threads, if the operators and the preconditioner
 * that you give do.
 *
 * <p>The setters change this object. It holds no memory between searches, and the matrices must
 * stay open until the last one ends.
 */
public final class Eigensolver {
  private final GivenMatrix matrix;
  private final SearchSettings settings;
  private @Nullable GivenMatrix mass;
  private Pencil.@Nullable GivenInverse preconditioner;
  private @Nullable NearNullVectors modes;
  private double[][] start = {};

  private Eigensolver(GivenMatrix matrix, Options options) {

    if (matrix.rows() != matrix.cols()) {
      throw new IllegalArgumentException(
          "the matrix is %d x %d, and only a square one has eigenvalues; see TruncatedSvd"
              .formatted(matrix.rows(), matrix.cols()));
    }
    this.matrix = matrix;
    settings = new SearchSettings(Insides.of(options));
  }

  /** Returns {@link #of(CsrMatrix, Options)} with the default options. */
  public static Eigensolver of(CsrMatrix matrix) {
    return of(matrix, Options.defaults());
  }

  /** Returns a solver that chooses its own preconditioner. */
  public static Eigensolver of(CsrMatrix matrix, Options options) {
    return new Eigensolver(GivenMatrix.of(matrix), options);
  }

  /** Returns {@link #of(LinearOperator, Options)} with a plan's own threads, or else all. */
  public static Eigensolver of(LinearOperator operator) {
    return of(operator, GivenMatrix.defaultsFor(operator));
  }

  /**
   * Returns a solver for any symmetric operator. A plan counts as its matrix. Any other operator
   * gets one call of {@link LinearOperator#multiply(double[][], double[][])} in each iteration.
   */
  public static Eigensolver of(LinearOperator operator, Options options) {
    return new Eigensolver(GivenMatrix.of(operator), options);
  }

  public Eigensolver mass(CsrMatrix m) {
    return mass(GivenMatrix.of(m));
  }

  public Eigensolver mass(LinearOperator m) {
    return mass(GivenMatrix.of(m));
  }

  private synchronized Eigensolver mass(GivenMatrix m) {
    if (m.rows() != matrix.rows() || m.cols() != matrix.cols()) {
      throw new IllegalArgumentException(
          "the mass is %d x %d, but the matrix is %d x %d"
              .formatted(m.rows(), m.cols(), matrix.rows(), matrix.cols()));
    }
    mass = m;
    return this;
  }

  /** Sets the relative residual to reach. The default is 1e-8, and 0 asks for all digits. */
  public synchronized Eigensolver tolerance(double relative) {
    settings.setTolerance(relative);
    return this;
  }

  /** Sets the iteration limit. The default is 10,000. */
  public synchronized Eigensolver maxIterations(int limit) {
    settings.maxIterations = SolveArguments.atLeast(0, limit, "the iteration limit");
    return this;
  }

  /**
   * Sets how many vectors a search without a mass or a preconditioner multiplies at once, within
   * four and the number wanted. A narrower block takes fewer products, but more calls.
   */
  public synchronized Eigensolver blockSize(int vectors) {
    settings.setBlockSize(vectors);
    return this;
  }

  /** Sets the seed of the random starting vectors. The default is 0. */
  public synchronized Eigensolver seed(long seed) {
    settings.seed = seed;
    return this;
  }

  /** Sets who hears of each iteration and its largest residual, and may cancel the search. */
  public synchronized Eigensolver listener(SolveListener progress) {
    settings.listener = requireNonNull(progress, "listener")::proceed;
    return this;
  }

  /**
   * Copies guesses at the eigenvectors, such as those of a similar matrix. A little noise is added
   * to them, so that exact vectors of other values do not end the search.
   */
  public synchronized Eigensolver start(double[]... vectors) {
    double[][] copies = Arrays.stream(vectors).map(double[]::clone).toArray(double[][]::new);
    for (int v = 0; v < copies.length; v++) {
      if (copies[v].length != matrix.rows()) {
        throw new IllegalArgumentException(
            "starting vector %d has %d entries, but the matrix has %d rows"
                .formatted(v, copies[v].length, matrix.rows()));
      }
      if (!Arrays.stream(copies[v]).allMatch(Double::isFinite)) {
        throw new IllegalArgumentException("starting vector %d is not finite".formatted(v));
      }
    }
    start = copies;
    return this;
  }

  /**
   * Replaces the solver's own choice by an approximate inverse of A - σ M, for a σ just beyond the
   * wanted end of the spectrum. For the smallest pairs of a positive definite A, σ may be 0.
   */
  public synchronized Eigensolver preconditioner(Preconditioner approximateInverse) {
    if (requireNonNull(approximateInverse, "preconditioner").failure().isPresent()) {
      throw new IllegalArgumentException(
          "the preconditioner could not be built: " + approximateInverse.note());
    }
    preconditioner =
        new Pencil.GivenInverse(
            approximateInverse.name(), Insides.of(approximateInverse.asOperator(matrix.rows())));
    return this;
  }

  /** Tells multigrid where a solid's nodes are, as for {@link NearNullSpace#ofCoordinates}. */
  public Eigensolver coordinates(int dimensions, double[] coordinates) {
    return nearNullSpace(NearNullSpace.ofCoordinates(dimensions, coordinates));
  }

  /** Gives multigrid the vectors that it should know. */
  public synchronized Eigensolver nearNullSpace(NearNullSpace space) {
    modes = requireNonNull(space, "space").modesFor(matrix.rows());
    return this;
  }

  /**
   * Returns the pairs with the lowest values, which for an indefinite matrix are the most negative.
   *
   * @throws IllegalArgumentException if a matrix is not finite or not symmetric, or the mass is not
   *     positive definite
   */
  public Eigenpairs smallest(int count) {
    return search(count, 1);
  }

  /** Returns the pairs with the highest values, and throws as {@link #smallest} does. */
  public Eigenpairs largest(int count) {
    return search(count, -1);
  }

  private synchronized Eigenpairs search(int count, int sign) {
    try (Operator a = matrix.open(settings.resources);
        Operator m = mass == null ? null : mass.open(settings.resources)) {
      return new Eigenpairs(
          new Pencil(a, m, preconditioner, modes, start).search(count, sign, settings));
    }
  }
}
