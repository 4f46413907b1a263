package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.face.SolveArguments.atLeast;
import static org.sparsetune.internal.face.SolveArguments.notNegative;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.ComplexPlan;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.auto.AutomaticChoice;
import org.sparsetune.internal.auto.AutomaticFit;
import org.sparsetune.internal.auto.AutomaticSolver;
import org.sparsetune.internal.face.ComplexOperand;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.InverseOperator;
import org.sparsetune.internal.face.Results;
import org.sparsetune.internal.face.SolveArguments;
import org.sparsetune.internal.face.SolverParts;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.LeastSquares;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.krylov.SystemSolver;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.krylov.Watch;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Solves A x = b by iteration. A solver keeps its work vectors, so that solving again allocates
 * none. Its setters change it, and it runs one solve at a time.
 *
 * <p>A solve converges when ‖b - A x‖ / ‖b‖ meets the tolerance both as it is and with each row
 * divided by its norm, and the {@linkplain SolveResult#errorEstimate estimated error} is under
 * 1e-3. A tolerance looser than the default loosens that bound in proportion.
 *
 * <p>A solver for a complex matrix takes vectors with each real part before its imaginary part, and
 * so does its preconditioner.
 *
 * <p>A solve gives the same bits on every run, if its operator and preconditioner do.
 */
public final class Solver implements AutoCloseable {
  private final SystemSolver engine;
  private final List<SystemSolver.Trial> trials = new ArrayList<>();
  private final SolverParts parts;
  private double tolerance = Controls.DEFAULT_TOLERANCE;
  private double absoluteTolerance;
  private int maxIterations;
  private boolean isLimitSet;
  private Controls.Listener listener = Controls.Listener.NONE;

  private boolean solving;
  private boolean closed;

  private Solver(LinearOperator operator, SystemSolver engine) {
    this.engine = engine;
    parts =
        new SolverParts(
            engine,
            operator,
            engine instanceof AutomaticChoice,
            given -> given instanceof Multigrid amg ? amg.cycle : given);
    maxIterations = Controls.defaultLimit(operator.cols());
  }

  private static Solver krylov(LinearOperator operator, Method method) {
    checkSquare(requireNonNull(operator, "operator").rows(), operator.cols());
    return new Solver(
        operator, new KrylovSolver(Insides.of(operator), Insides.threadsOf(operator), method));
  }

  /** Returns {@link #auto(CsrMatrix, Options)} with the default options. */
  public static Solver auto(CsrMatrix matrix) {
    return auto(matrix, Options.defaults());
  }

  /**
   * Returns a solver that reads the matrix at the first solve, and chooses between complete factors
   * and iteration by their predicted times. It goes on to other methods if progress is poor. If the
   * matrix is not square, it minimises the residual. The matrix may be closed once this returns.
   */
  public static Solver auto(CsrMatrix matrix, Options options) {
    return automatic(Insides.borrow(matrix), options);
  }

  /** Returns {@link #auto(ComplexMatrix, Options)} with the default options. */
  public static Solver auto(ComplexMatrix matrix) {
    return auto(matrix, Options.defaults());
  }

  /** Returns the same as {@link #auto(CsrMatrix, Options)} for a complex matrix. */
  public static Solver auto(ComplexMatrix matrix, Options options) {
    return automatic(Insides.borrow(matrix), options);
  }

  /** Takes the matrix over. */
  private static Solver automatic(AnyCsr values, Options options) {
    LinearOperator plan = Insides.planOnDemand(values, options);
    TunedOperator matrix = (TunedOperator) Insides.of(plan);
    return new Solver(
        plan,
        plan.rows() == plan.cols()
            ? new AutomaticSolver(matrix, Insides.of(options))
            : new AutomaticFit(matrix, Insides.of(options)));
  }

  /** Conjugate gradients, for a symmetric positive definite matrix and preconditioner. */
  public static Solver cg(LinearOperator operator) {
    return krylov(operator, Method.conjugateGradient());
  }

  /** MINRES, for a symmetric matrix. A preconditioner must be symmetric positive definite. */
  public static Solver minres(LinearOperator operator) {
    return krylov(operator, Method.minres());
  }

  /** BiCGSTAB, for any square matrix. */
  public static Solver bicgstab(LinearOperator operator) {
    return krylov(operator, Method.biCgStab());
  }

  /** GMRES that restarts every 30 iterations, for any square matrix. */
  public static Solver gmres(LinearOperator operator) {
    return gmres(operator, Method.DEFAULT_RESTART);
  }

  /** GMRES, which keeps up to {@code restart} vectors. */
  public static Solver gmres(LinearOperator operator, int restart) {
    return krylov(operator, Method.gmres(atLeast(1, restart, "restart")));
  }

  /**
   * LSQR, which minimises the residual for a matrix of any shape. It has also converged once the
   * residual is orthogonal to the columns, to within the tolerance and whatever their units.
   */
  public static Solver lsqr(LinearOperator operator) {
    requireNonNull(operator, "operator");
    return new Solver(
        operator, new LeastSquares(Insides.of(operator), Insides.threadsOf(operator)));
  }

  /** Conjugate gradients, for a Hermitian positive definite matrix and preconditioner. */
  public static Solver cg(ComplexPlan plan) {
    return cg(square(plan));
  }

  /** MINRES, for a Hermitian matrix. */
  public static Solver minres(ComplexPlan plan) {
    return minres(square(plan));
  }

  /** BiCGSTAB, for any square complex matrix. */
  public static Solver bicgstab(ComplexPlan plan) {
    return bicgstab(square(plan));
  }

  /** GMRES that restarts every 30 iterations, for any square complex matrix. */
  public static Solver gmres(ComplexPlan plan) {
    return gmres(square(plan));
  }

  /** GMRES, which keeps up to {@code restart} complex vectors. */
  public static Solver gmres(ComplexPlan plan, int restart) {
    return gmres(square(plan), restart);
  }

  /** LSQR, for a complex matrix of any shape. */
  public static Solver lsqr(ComplexPlan plan) {
    return lsqr(Insides.of(plan));
  }

  private static LinearOperator square(ComplexPlan plan) {
    checkSquare(requireNonNull(plan, "plan").rows(), plan.cols());
    return Insides.of(plan);
  }

  private static void checkSquare(int rows, int cols) {
    if (rows != cols) {
      throw new IllegalArgumentException(
          "the matrix is %d x %d, and only LSQR takes one that is not square"
              .formatted(rows, cols));
    }
  }

  /** Sets the relative residual to reach. The default is 1e-8. */
  public synchronized Solver tolerance(double relative) {
    checkOpen();
    tolerance = notNegative(relative, "the tolerance");
    return this;
  }

  /**
   * Sets a value of ‖b - A x‖ at which a solve has converged, whatever the relative residual and
   * the scale of the rows. The default is 0.
   */
  public synchronized Solver absoluteTolerance(double norm) {
    checkOpen();
    absoluteTolerance = notNegative(norm, "the absolute tolerance");
    return this;
  }

  /**
   * Sets the iteration limit, for all attempts together. The default is 10 for each column, within
   * 1,000 to 100,000, for each attempt.
   */
  public synchronized Solver maxIterations(int limit) {
    checkOpen();
    maxIterations = atLeast(0, limit, "the iteration limit");
    isLimitSet = true;
    return this;
  }

  /**
   * Has a least-squares solver minimise ‖b - A x‖² + lambda² ‖x‖², as ridge regression does. The
   * default is 0.
   */
  public synchronized Solver damping(double lambda) {
    fit("damping").setDamping(notNegative(lambda, "the damping"));
    return this;
  }

  /**
   * Sets whether a least-squares solver divides the columns by their norms, which often saves
   * iterations. If several x fit equally well, it then no longer finds the shortest. By default it
   * does so only if the norms differ by more than 1,000 times, and only as far as that keeps x the
   * shortest.
   */
  public synchronized Solver columnScaling(boolean isOn) {
    fit("column scaling").setColumnScaling(isOn);
    return this;
  }

  private LeastSquares fit(String setting) {
    checkIdle();
    if (engine instanceof AutomaticFit automatic) {
      return automatic.lsqr;
    }
    if (!(engine instanceof LeastSquares fit)) {
      throw new IllegalArgumentException(
          "only least squares takes " + setting + "; use Solver.lsqr");
    }
    return fit;
  }

  public synchronized Solver preconditioner(Preconditioner approximateInverse) {
    checkOpen();
    if (engine instanceof AutomaticChoice) {
      throw new IllegalArgumentException("an automatic solver chooses its own preconditioner");
    }
    if (engine instanceof LeastSquares) {
      throw new IllegalArgumentException("LSQR takes no preconditioner");
    }
    parts.setPreconditioner(requireNonNull(approximateInverse, "preconditioner"), false);
    return this;
  }

  /**
   * Tells an automatic solver where a solid's nodes are, as for {@link
   * NearNullSpace#ofCoordinates}. Lagrange multipliers, whose diagonal entries are zero, belong to
   * no node.
   *
   * @throws IllegalArgumentException if the matrix does not have as many rows for each node
   */
  public Solver coordinates(int dimensions, double[] coordinates) {
    return nearNullSpace(NearNullSpace.ofCoordinates(dimensions, coordinates));
  }

  /**
   * Gives an automatic solver the vectors that its multigrid should know.
   *
   * @throws UnsupportedOperationException if the solver is not automatic
   */
  public synchronized Solver nearNullSpace(NearNullSpace space) {
    checkIdle();
    LinearOperator operator = operator();
    if (!(engine instanceof AutomaticChoice)) {
      throw new UnsupportedOperationException(
          "only an automatic solver builds multigrid; give the vectors to Preconditioner.amg instead");
    }
    if (operator instanceof ComplexOperand) {
      throw new UnsupportedOperationException(
          "a complex matrix takes neither coordinates nor near-null vectors");
    }
    int primal =
        engine instanceof AutomaticSolver square ? square.primalUnknowns() : operator.rows();
    NearNullVectors modes =
        requireNonNull(space, "space").modesFor(space.fits(primal) ? primal : operator.rows());
    if (engine instanceof AutomaticSolver automatic) {
      automatic.setNearNullVectors(modes);
    }
    return this;
  }

  /**
   * Tells an automatic solver about how many right-hand sides will come for each set of values, so
   * that it can factorise at once if that pays. Otherwise it finds that out as they come.
   */
  public synchronized Solver expectedSolves(int count) {
    checkIdle();
    atLeast(1, count, "the number of solves");
    if (engine instanceof AutomaticSolver automatic) {
      automatic.expectSolves(count);
    }
    return this;
  }

  public synchronized Solver listener(SolveListener progress) {
    checkOpen();
    listener = requireNonNull(progress, "listener")::proceed;
    return this;
  }

  /**
   * Sets the most threads for the passes over vectors. The default is a plan's own count, or all.
   */
  public synchronized Solver threads(int count) {
    checkOpen();
    parts.setThreads(atLeast(1, count, "threads"));
    return this;
  }

  /**
   * Returns what it multiplies by. An automatic solver's is a plan, which the solver closes. A
   * complex solver's has two rows and columns for each of its matrix's.
   */
  public synchronized LinearOperator operator() {
    checkOpen();
    return parts.operator;
  }

  /**
   * Takes another operator of the same shape. The preconditioner and the work vectors stay. An
   * automatic solver takes only a plan, and chooses afresh.
   */
  public synchronized Solver operator(LinearOperator next) {
    checkIdle();
    LinearOperator operator = operator();
    if (requireNonNull(next, "operator").rows() != operator.rows()
        || next.cols() != operator.cols()) {
      throw new IllegalArgumentException(
          "the new operator is %d x %d, but this solver is for %d x %d"
              .formatted(next.rows(), next.cols(), operator.rows(), operator.cols()));
    }
    if (engine instanceof AutomaticChoice && next.asPlan().isEmpty()) {
      throw new IllegalArgumentException(
          "an automatic solver reads its matrix, and so needs a plan");
    }
    if (engine instanceof AutomaticChoice automatic) {
      automatic.forget();
    }
    parts.setOperator(next, false);
    return this;
  }

  /**
   * Takes new values on the pattern of its plan, ordered as for {@link Plan#withValues}. The
   * built-in preconditioners are made again for them. The plan and the preconditioner that you gave
   * are neither changed nor closed. If this throws, the solver is as it was.
   *
   * @throws IllegalArgumentException if the values evidently come in another order
   * @throws UnsupportedOperationException if the operator is not a plan
   */
  public synchronized Solver update(double[] values) {
    checkIdle();
    parts.update(values);
    return this;
  }

  /**
   * Takes the values of a matrix with the same pattern as its plan's, in whatever order that was
   * assembled. In all else it is like {@link #update(double[])}.
   *
   * @throws IllegalArgumentException if the matrix stores other entries
   */
  public synchronized Solver update(CsrMatrix next) {
    checkIdle();
    parts.update(next);
    return this;
  }

  /**
   * Takes the values of a complex matrix with the same pattern, such as that of the next frequency.
   * An automatic solver keeps its analysis. In all else it is like {@link #update(double[])}.
   *
   * @throws IllegalArgumentException if the matrix stores other entries, or the solver is real
   */
  public synchronized Solver update(ComplexMatrix next) {
    checkIdle();
    parts.update(next);
    return this;
  }

  /**
   * Returns a preconditioner that runs this solver from zero, with the settings that it then has.
   * Give it a low iteration limit or a loose tolerance. It need not converge.
   */
  public synchronized Preconditioner asPreconditioner() {
    checkOpen();
    return new InnerSolve(this);
  }

  /**
   * Returns the inverse as an operator, for example for a Schur complement. Each product is a solve
   * from zero, and throws {@link ArithmeticException} if that does not converge.
   */
  public synchronized LinearOperator asOperator() {
    LinearOperator operator = operator();
    return InverseOperator.inTurn(
        /* rows= */ operator.cols(),
        /* cols= */ operator.rows(),
        (b, x) -> solveFromZero(b, x).orThrow());
  }

  /**
   * Improves x, which holds the starting guess, until it solves the system or the method stops.
   * Check the result, or call {@link SolveResult#orThrow}.
   */
  public SolveResult solve(double[] b, double[] x) {
    return solve(new double[][] {requireNonNull(b, "b")}, new double[][] {requireNonNull(x, "x")})
        .getFirst();
  }

  /**
   * Solves for each b[k] and x[k], and returns the results in that order. Least squares takes up to
   * eight of them through the matrix together; other methods take them in turn.
   */
  public List<SolveResult> solve(double[][] b, double[][] x) {
    return solve(b, x, /* fromZero= */ false);
  }

  private SolveResult solveFromZero(double[] b, double[] x) {
    return solve(new double[][] {b}, new double[][] {x}, /* fromZero= */ true).getFirst();
  }

  private synchronized List<SolveResult> solve(double[][] b, double[][] x, boolean fromZero) {
    checkIdle();
    double[][] loads = requireNonNull(b, "b").clone();
    double[][] unknowns = requireNonNull(x, "x").clone();
    LinearOperator operator = operator();
    SolveArguments.checkVectors(
        operator.rows(),
        operator.cols(),
        operator instanceof ComplexOperand ? 2 : 1,
        loads,
        unknowns);
    for (int k = 0; k < unknowns.length && fromZero; k++) {
      Arrays.fill(unknowns[k], 0);
    }
    trials.clear();
    solving = true;
    try {
      Controls controls =
          new Controls(
              tolerance, absoluteTolerance, maxIterations, isLimitSet, new Watch(listener));
      List<SolveResult> results = new ArrayList<>();
      for (Verdict verdict : engine.solve(loads, unknowns, controls, trials)) {
        results.add(Results.of(verdict));
      }
      return List.copyOf(results);
    } finally {
      solving = false;
    }
  }

  /** Returns what the last solve tried and why, and the levels of any multigrid, as text. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} says, as a record. */
  public synchronized SolverExplanation explanation() {
    checkOpen();
    return new SolverExplanation(
        engine instanceof AutomaticChoice automatic ? automatic.findings() : "",
        trials.stream().map(Results::of).toList(),
        Results.levels(
            engine instanceof AutomaticSolver square ? square.preconditioner() : parts.inverse()));
  }

  /** A solver that serves as another's preconditioner. */
  private record InnerSolve(Solver solver) implements Preconditioner {
    @Override
    public void apply(double[] r, double[] z) {
      solver.solveFromZero(r, z);
    }

    @Override
    public Optional<Outcome> failure() {
      return solver.currentPreconditioner().flatMap(Preconditioner::failure);
    }

    @Override
    public String note() {
      return solver.currentPreconditioner().map(Preconditioner::note).orElse("");
    }
  }

  private synchronized Optional<Preconditioner> currentPreconditioner() {
    checkIdle();
    return Optional.ofNullable(parts.preconditioner);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the solver is closed");
    }
  }

  private void checkIdle() {
    checkOpen();
    if (solving) {
      throw new IllegalStateException(
          "the solver was called from within its own solve; an inner solve needs another solver");
    }
  }

  /**
   * Waits for a solve under way, then frees the work vectors and any plan and preconditioner that
   * it made. A solver that is never closed is freed once it is unreachable.
   */
  @Override
  public synchronized void close() {
    if (!closed) {
      checkIdle();
      closed = true;
      engine.close();
      parts.close();
    }
  }
}
