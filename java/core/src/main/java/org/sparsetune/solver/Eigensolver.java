package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.eigen.Pencil;
import org.sparsetune.internal.eigen.SearchSettings;
import org.sparsetune.internal.eigen.Wanted;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.face.GivenMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.SolveArguments;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;

/**
 * Finds eigenvalues of A x = λ M x, for a symmetric A and an optional mass M that is symmetric and
 * positive definite or semidefinite: the smallest, the largest, those nearest to a shift, or all in
 * a band. It also finds the loads at which a structure buckles.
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
  private boolean isBuckling;

  private Eigensolver(GivenMatrix matrix, int parts, Options options) {

    if (matrix.rows() != matrix.cols()) {
      throw new IllegalArgumentException(
          "the matrix is %d x %d, and only a square one has eigenvalues; see TruncatedSvd"
              .formatted(matrix.rows() / parts, matrix.cols() / parts));
    }
    this.matrix = matrix;
    settings = new SearchSettings(Insides.of(options), matrix.hasCostlyCalls());
    settings.parts = parts;
  }

  /** Returns {@link #of(CsrMatrix, Options)} with the default options. */
  public static Eigensolver of(CsrMatrix matrix) {
    return of(matrix, Options.defaults());
  }

  /** Returns a solver that chooses its own preconditioner. */
  public static Eigensolver of(CsrMatrix matrix, Options options) {
    return new Eigensolver(GivenMatrix.of(matrix), 1, options);
  }

  /** Returns {@link #of(ComplexMatrix, Options)} with the default options. */
  public static Eigensolver of(ComplexMatrix matrix) {
    return of(matrix, Options.defaults());
  }

  /**
   * Returns a solver for a Hermitian matrix. Its values are real. Its vectors are complex, with
   * each real part before its imaginary part, and so are any guesses.
   */
  public static Eigensolver of(ComplexMatrix matrix, Options options) {
    return new Eigensolver(GivenMatrix.of(matrix), 2, options);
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
    return new Eigensolver(GivenMatrix.of(operator), 1, options);
  }

  /** Returns {@link #buckling(CsrMatrix, CsrMatrix, Options)} with the default options. */
  public static Eigensolver buckling(CsrMatrix stiffness, CsrMatrix geometricStiffness) {
    return buckling(stiffness, geometricStiffness, Options.defaults());
  }

  /**
   * Returns a solver for K x = λ G x, whose {@link #smallest} values are the lowest positive λ: the
   * multiples of a load at which a structure buckles. K must be positive definite. G may be
   * indefinite or singular, and is positive where the load compresses. The vectors have xᵀ K x = 1.
   */
  public static Eigensolver buckling(
      CsrMatrix stiffness, CsrMatrix geometricStiffness, Options options) {
    Eigensolver solver = of(stiffness, options);
    solver.mass = solver.fitting("the geometric stiffness", GivenMatrix.of(geometricStiffness));
    solver.isBuckling = true;
    return solver;
  }

  /** Sets M. It may be singular, as a lumped mass with zeros is; then only finite values count. */
  public Eigensolver mass(CsrMatrix m) {
    return mass(settings.parts == 1 ? GivenMatrix.of(m) : GivenMatrix.widened(m));
  }

  /** Sets a Hermitian M, for a complex matrix. */
  public Eigensolver mass(ComplexMatrix m) {
    if (settings.parts == 1) {
      throw new IllegalArgumentException(
          "the mass is complex, so the matrix must be a ComplexMatrix too");
    }
    return mass(GivenMatrix.of(m));
  }

  /** Sets M as an operator, for a real matrix. */
  public Eigensolver mass(LinearOperator m) {
    if (settings.parts > 1) {
      throw new IllegalArgumentException(
          "the mass of a complex matrix must be a CsrMatrix or a ComplexMatrix");
    }
    return mass(GivenMatrix.of(m));
  }

  private synchronized Eigensolver mass(GivenMatrix m) {
    if (isBuckling) {
      throw new IllegalStateException("a buckling problem has no mass");
    }
    mass = fitting("the mass", m);
    return this;
  }

  private GivenMatrix fitting(String name, GivenMatrix m) {
    if (m.rows() != matrix.rows() || m.cols() != matrix.cols()) {
      int parts = settings.parts;
      throw new IllegalArgumentException(
          "%s is %d x %d, but the matrix is %d x %d"
              .formatted(
                  name,
                  m.rows() / parts,
                  m.cols() / parts,
                  matrix.rows() / parts,
                  matrix.cols() / parts));
    }
    return m;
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
            "starting vector %d has %d entries, but the matrix needs %d"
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
   * @throws IllegalArgumentException if a matrix is not finite or not symmetric, the mass is
   *     indefinite, or there are not so many finite values
   * @throws OutOfMemoryError with their size, if the vectors or the factors cannot fit
   */
  public Eigenpairs smallest(int count) {
    return search(isBuckling ? Wanted.smallestPositive(count) : Wanted.smallest(count));
  }

  /** Returns the pairs with the highest values, and throws as {@link #smallest} does. */
  public Eigenpairs largest(int count) {
    if (isBuckling) {
      throw new IllegalStateException(
          "buckling has no largest load factors; for those of the reversed load, ask for a band below zero");
    }
    return search(Wanted.largest(count));
  }

  /**
   * Returns the pairs whose values are nearest to a shift, which may itself be an eigenvalue. It
   * factorises, so it needs the entries of both matrices, and throws as {@link #smallest} does.
   */
  public Eigenpairs nearest(double shift, int count) {
    return search(Wanted.nearest(shift, count));
  }

  /**
   * Returns all pairs with values from low to high, which may be none. Either end may be infinite,
   * and a value within rounding of an end is included. It needs the entries of both matrices, and
   * throws as {@link #smallest} does.
   */
  public Eigenpairs between(double low, double high) {
    return search(Wanted.between(low, high));
  }

  private synchronized Eigenpairs search(Wanted wanted) {
    try (Operator a = matrix.open(settings.resources);
        Operator m = mass == null ? null : mass.open(settings.resources)) {
      return new Eigenpairs(
          new Pencil(a, m, isBuckling, preconditioner, modes, start).search(wanted, settings));
    }
  }
}
