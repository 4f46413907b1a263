package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.algebra.Checks;
import org.sparsetune.internal.direct.DirectSettings;
import org.sparsetune.internal.direct.DirectSystem;
import org.sparsetune.internal.direct.DirectVerdict;
import org.sparsetune.internal.direct.factors.FactorSummary;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.Results;
import org.sparsetune.internal.face.SolveArguments;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.order.Permutation;

/**
 * Solves A x = b by factorising A: with Cholesky if it is symmetric positive definite, with LDLᵀ if
 * it is otherwise symmetric, and else with LU. A matrix that hardly fills, such as a circuit's, may
 * get LU in either case. Each further b then costs little.
 *
 * <pre>{@code
 * try (DirectSolver factors = DirectSolver.of(a)) {
 *   factors.solve(b, x).orThrow();
 * }
 * }</pre>
 *
 * <p>A complex matrix may be Hermitian, symmetric or neither. Its vectors have twice its length,
 * with each real part before its imaginary part.
 *
 * <p>The matrix must store both triangles, and may be closed once the solver is made. A singular
 * matrix is factorised too; a solve then tells whether there is a solution. Results have the same
 * bits on any number of threads. Threads may share a solver, and take turns.
 *
 * <p>Making or updating a solver throws {@link IllegalArgumentException} if an entry is not finite,
 * {@link OutOfMemoryError} with the factors' size if they would not fit, and {@link
 * java.util.concurrent.CancellationException} if the thread is interrupted, which it then still is.
 * After such an update, the solver has no factors until another succeeds.
 */
public final class DirectSolver implements AutoCloseable {
  private final int size;

  /** The length of a vector. */
  private final int length;

  private @Nullable DirectSystem system;
  private boolean isBusy;

  private DirectSolver(int size, DirectSystem system) {
    this.size = size;
    length = system.isComplex() ? 2 * size : size;
    this.system = system;
  }

  /** Factorises a square matrix on all processors. */
  public static DirectSolver of(CsrMatrix matrix) {
    return builder(matrix).factorise();
  }

  /** Factorises a square matrix, with the options' threads, back end and reproducibility. */
  public static DirectSolver of(CsrMatrix matrix, Options options) {
    return builder(matrix).options(options).factorise();
  }

  /** Factorises a square complex matrix on all processors. */
  public static DirectSolver of(ComplexMatrix matrix) {
    return builder(matrix).factorise();
  }

  /**
   * Factorises a square complex matrix, with the options' threads, back end and reproducibility.
   */
  public static DirectSolver of(ComplexMatrix matrix, Options options) {
    return builder(matrix).options(options).factorise();
  }

  /**
   * Starts a factorisation that needs more than options: an ordering, a listener, or a Schur
   * complement.
   */
  public static Builder builder(CsrMatrix matrix) {
    if (requireNonNull(matrix, "matrix").rows() != matrix.cols()) {
      throw notSquare(matrix.rows(), matrix.cols(), "; Solver.lsqr fits the others");
    }
    return new Builder(matrix.rows(), () -> Insides.borrow(matrix));
  }

  /** Does the same for a complex matrix. */
  public static Builder builder(ComplexMatrix matrix) {
    if (requireNonNull(matrix, "matrix").rows() != matrix.cols()) {
      throw notSquare(matrix.rows(), matrix.cols(), "");
    }
    return new Builder(matrix.rows(), () -> Insides.borrow(matrix));
  }

  private static IllegalArgumentException notSquare(int rows, int cols, String advice) {
    return new IllegalArgumentException(
        "the matrix is %d x %d, but only a square one can be factorised%s"
            .formatted(rows, cols, advice));
  }

  /** The settings for one factorisation. */
  public static final class Builder {
    private final int rows;

    private final Supplier<AnyCsr> borrower;

    private Options options = Options.defaults();
    private @Nullable Permutation order;
    private DoubleConsumer progress = _ -> {};

    private Builder(int rows, Supplier<AnyCsr> borrower) {
      this.rows = rows;
      this.borrower = borrower;
    }

    /** Sets the threads, the back end, and whether the bits must be the same on every machine. */
    public Builder options(Options wanted) {
      options = requireNonNull(wanted, "options");
      return this;
    }

    /**
     * Sets the order of elimination: {@code unknowns[0]} comes first. The solver departs from it
     * where that adds no fill, or where a pivot would be too small.
     */
    public Builder ordering(int[] unknowns) {
      if (requireNonNull(unknowns, "unknowns").length != rows) {
        throw new IllegalArgumentException(
            "the ordering lists %d unknowns, but the matrix has %d"
                .formatted(unknowns.length, rows));
      }
      order = Permutation.ofOldIndices(distinctUnknowns(unknowns));
      return this;
    }

    /**
     * Sets a listener for this factorisation and each update. It hears which share of the
     * arithmetic is done, on the calling thread, in rising steps that end with 1. If it throws, the
     * factorisation stops.
     */
    public Builder progress(DoubleConsumer listener) {
      progress = requireNonNull(listener, "listener");
      return this;
    }

    public DirectSolver factorise() {
      try (AnyCsr open = borrower.get()) {
        return new DirectSolver(rows, new DirectSystem(open, settings()).factorise());
      }
    }

    /**
     * Eliminates all unknowns but some, and returns the dense matrix that is left of these, in
     * their given order: A₂₂ - A₂₁ A₁₁⁻¹ A₁₂. Each row is a vector, and so twice as long if A is
     * complex. It keeps no factors.
     *
     * @throws ArithmeticException if A₁₁ is singular; A itself may be
     * @throws IllegalStateException if an ordering was set
     */
    public double[][] schurComplement(int... unknowns) {
      if (order != null) {
        throw new IllegalStateException("a Schur complement chooses its own ordering");
      }
      int[] kept = distinctUnknowns(requireNonNull(unknowns, "unknowns"));
      try (AnyCsr open = borrower.get()) {
        return DirectSystem.schurComplement(open, kept, settings());
      }
    }

    private int[] distinctUnknowns(int[] given) {
      int[] unknowns = given.clone();
      boolean[] isListed = new boolean[rows];
      for (int unknown : unknowns) {
        if (unknown < 0 || unknown >= isListed.length) {
          throw new IllegalArgumentException(
              "unknown %d is outside 0..%d".formatted(unknown, isListed.length - 1));
        }
        if (isListed[unknown]) {
          throw new IllegalArgumentException("unknown " + unknown + " is listed twice");
        }
        isListed[unknown] = true;
      }
      return unknowns;
    }

    private DirectSettings settings() {
      // The Java kernels fuse no multiply and add, and sum in one order on every machine.
      Backend backend = options.backend().resolve();
      backend = options.reproducible() && backend == Backend.NATIVE ? Backend.SCALAR : backend;
      Kernels kernels = Insides.kernels(backend).kernels();
      return new DirectSettings(kernels, options.threads(), order, progress);
    }
  }

  /**
   * Solves A x = b, and refines x where that is needed. What x held is ignored, and it may be b.
   * The result counts refinements as iterations. It is {@link Outcome#CONVERGED} only if the error
   * is estimated at under 1e-3. If A is singular, x is one of the solutions, or the outcome is
   * {@link Outcome#SINGULAR} if there are none.
   */
  public SolveResult solve(double[] b, double[] x) {
    return solve(new double[][] {b}, new double[][] {x}).getFirst();
  }

  /** Solves for each b, which is faster than one by one. */
  public List<SolveResult> solve(double[][] b, double[][] x) {
    return solve(b, x, Form.PLAIN);
  }

  /** Solves Aᵀ x = b, as {@link #solve(double[], double[])} does A x = b. Nothing is conjugated. */
  public SolveResult solveTransposed(double[] b, double[] x) {
    return solveTransposed(new double[][] {b}, new double[][] {x}).getFirst();
  }

  /** Solves Aᵀ x = b for each b. */
  public List<SolveResult> solveTransposed(double[][] b, double[][] x) {
    return solve(b, x, Form.TRANSPOSED);
  }

  /** Solves Aᴴ x = b, with the conjugate of the transpose. For a real A that is the transpose. */
  public SolveResult solveAdjoint(double[] b, double[] x) {
    return solveAdjoint(new double[][] {b}, new double[][] {x}).getFirst();
  }

  /** Solves Aᴴ x = b for each b. */
  public List<SolveResult> solveAdjoint(double[][] b, double[][] x) {
    return solve(b, x, Form.ADJOINT);
  }

  private enum Form {
    PLAIN,
    TRANSPOSED,
    ADJOINT
  }

  @SuppressWarnings("ReferenceEquality") // an x may be its own b
  private List<SolveResult> solve(double[][] b, double[][] x, Form form) {
    double[][] given = requireNonNull(b, "b").clone();
    double[][] solutions = requireNonNull(x, "x").clone();
    for (int k = 0; k < Math.min(given.length, solutions.length); k++) {
      given[k] = given[k] == solutions[k] ? requireNonNull(given[k], "b").clone() : given[k];
    }
    SolveArguments.checkVectors(length, length, length > size ? 2 : 1, given, solutions);
    List<DirectVerdict> verdicts =
        with(
            open ->
                form == Form.TRANSPOSED
                    ? open.solveTransposed(given, solutions)
                    : open.solve(given, solutions, form == Form.ADJOINT));
    List<SolveResult> results = new ArrayList<>();
    for (DirectVerdict verdict : verdicts) {
      results.add(result(verdict));
    }
    return List.copyOf(results);
  }

  private void checkLength(String name, double[] vector) {
    if (requireNonNull(vector, name).length != length && length > size) {
      throw new IllegalArgumentException(
          "%s has %d numbers, but the complex matrix needs %d: a real and an imaginary part for each row"
              .formatted(name, vector.length, length));
    }
    Checks.length(name, vector.length, length, "rows");
  }

  private static SolveResult result(DirectVerdict verdict) {
    return new SolveResult(
        Results.outcome(verdict.status()),
        verdict.refinements(),
        verdict.residual(),
        verdict.note(),
        verdict.errorEstimate());
  }

  /**
   * Factorises a matrix that stores the same entries as the first, with other values. Only the
   * numeric work is repeated, unless one of the two is symmetric and the other is not.
   */
  public DirectSolver update(CsrMatrix next) {
    return update(Insides.borrow(requireNonNull(next, "next")));
  }

  /**
   * Does the same for a complex solver, as in a sweep over frequencies. A Hermitian matrix counts
   * as symmetric here.
   */
  public DirectSolver update(ComplexMatrix next) {
    return update(Insides.borrow(requireNonNull(next, "next")));
  }

  private DirectSolver update(AnyCsr matrix) {
    try (matrix) {
      return with(
          open -> {
            open.update(matrix);
            return this;
          });
    }
  }

  /**
   * Factorises new values, which are given as to the first matrix's {@link CsrMatrix#withValues} or
   * {@link ComplexMatrix#withValues}.
   */
  public DirectSolver update(double[] values) {
    return with(
        open -> {
          open.update(values);
          return this;
        });
  }

  /** Returns the natural logarithm of |det A|, which is minus infinity if A is singular. */
  public double logDeterminant() {
    return with(open -> open.rankedFactors().determinant().log());
  }

  /**
   * Returns the sign of det A: -1 or 1, or 0 if A is singular within rounding.
   *
   * @throws IllegalStateException if A is complex and not Hermitian
   */
  public int determinantSign() {
    return with(
        open -> {
          if (open.isComplex() && open.symmetricFactors() == null) {
            throw new IllegalStateException(
                "the determinant of a complex matrix that is not Hermitian has no sign; use determinantPhase()");
          }
          return open.rankedFactors().determinant().sign();
        });
  }

  /** Returns the argument of det A, between -π and π, or NaN if A is singular within rounding. */
  public double determinantPhase() {
    return with(open -> open.rankedFactors().determinant().phase());
  }

  /**
   * Returns the signs of the eigenvalues.
   *
   * @throws IllegalStateException if A is neither real and symmetric nor Hermitian
   */
  public Inertia inertia() {
    return with(
        open -> {
          FrontalFactors factors = symmetric(open, "an inertia");
          int negative = factors.negativePivots();
          return new Inertia(
              size - negative - factors.zeroPivots(), negative, factors.zeroPivots());
        });
  }

  /**
   * Returns one unknown for each dimension of A's null space, ascending; so none if A is regular.
   * Fixing them all would make the solution unique.
   */
  public int[] freeUnknowns() {
    return with(DirectSystem::freeUnknowns);
  }

  /**
   * Estimates the condition number in the 1-norm, from below, with a few solves. It is infinite if
   * A is singular.
   */
  public double conditionEstimate() {
    return with(DirectSystem::conditionEstimate);
  }

  /**
   * Returns the diagonal of A⁻¹ as a vector, without forming the rest.
   *
   * @throws ArithmeticException if A is singular
   */
  public double[] inverseDiagonal() {
    return with(DirectSystem::inverseDiagonal);
  }

  /**
   * Sets x to a sample with covariance A⁻¹, if z is white noise with variance 1. It may be z. Each
   * part of a complex z has the variance 1/2.
   *
   * @throws IllegalStateException if A is not positive definite, and real symmetric or Hermitian
   */
  public void sample(double[] z, double[] x) {
    checkLength("z", z);
    checkLength("x", x);
    with(
        open -> {
          FrontalFactors factors = symmetric(open, "a sample");
          if (factors.negativePivots() + factors.zeroPivots() > 0) {
            throw new IllegalStateException(
                "a sample needs a positive definite matrix, but this has %d negative and %d zero eigenvalues"
                    .formatted(factors.negativePivots(), factors.zeroPivots()));
          }
          factors.sample(z, x);
          return this;
        });
  }

  private static FrontalFactors symmetric(DirectSystem open, String wanted) {
    FrontalFactors factors = open.symmetricFactors();
    if (factors == null) {
      String kind = open.isComplex() ? "Hermitian" : "symmetric";
      throw new IllegalStateException(wanted + " needs a " + kind + " matrix, and this one is not");
    }
    return factors;
  }

  /** Describes the factors' kind, size and arithmetic in one line. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} describes. */
  public DirectExplanation explanation() {
    FactorSummary summary = with(open -> open.factors().summary());
    return new DirectExplanation(
        DirectExplanation.Kind.valueOf(summary.kind().name()),
        summary.ordering(),
        summary.entries(),
        summary.flops(),
        summary.bytes(),
        summary.delayedPivots());
  }

  private synchronized <T> T with(Function<DirectSystem, T> action) {
    requireIdle();
    if (system == null) {
      throw new IllegalStateException("the solver is closed");
    }
    isBusy = true;
    try {
      return action.apply(system);
    } finally {
      isBusy = false;
      Reference.reachabilityFence(this);
    }
  }

  private void requireIdle() {
    if (isBusy) {
      throw new IllegalStateException("a progress listener may not use or close its own solver");
    }
  }

  /** Frees the factors, once any call that is under way has ended. */
  @Override
  public synchronized void close() {
    requireIdle();
    if (system != null) {
      system.close();
      system = null;
    }
  }
}
