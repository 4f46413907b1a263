package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/**
 * Solves A x = b by iteration. A solver keeps its work vectors, so that solving again allocates
 * none. Its setters change it, and it runs one solve at a time.
 *
 * <p>A solve converges when ‖b - A x‖ / ‖b‖ meets the tolerance both as it is and with each row
 * divided by its norm, leaving out the rows whose residual is down to rounding. Where the rows'
 * norms are far apart, x must also have stopped changing.
 *
 * <p>A solve gives the same bits on every run, if its operator and preconditioner do.
 */
public final class Solver implements AutoCloseable {
  private static final double DEFAULT_TOLERANCE = 1e-8;
  static final int DEFAULT_RESTART = 30;

  final Workspace work;
  final Scaling rows = new Scaling();
  private final List<SolverExplanation.Attempt> attempts = new ArrayList<>();
  private final PlanNumbering numbering = new PlanNumbering();
  Method method;
  LinearOperator operator;
  Vectors vectors;
  double tolerance = DEFAULT_TOLERANCE;
  double absoluteTolerance;
  int maxIterations;
  boolean limitGiven;
  @Nullable Preconditioner preconditioner;
  SolveListener listener = (_, _) -> true;

  /** The operator, if this solver made it. */
  private @Nullable Plan ownPlan;

  /** Null unless this solver chooses its own method. */
  private @Nullable Automatic automatic;

  /** Null unless it minimises the residual. */
  private @Nullable LeastSquares fit;

  private boolean threadsGiven;
  private boolean solving;
  private boolean closed;

  private Solver(LinearOperator operator, Method method) {
    if (requireNonNull(operator, "operator").rows() != operator.cols()
        && !method.isLeastSquares()) {
      throw new IllegalArgumentException(
          "the matrix is %d x %d, and only LSQR takes one that is not square"
              .formatted(operator.rows(), operator.cols()));
    }
    this.operator = operator;
    this.method = method;
    work = new Workspace(operator.rows(), operator.cols());
    maxIterations = Math.clamp(10L * operator.cols(), 1000, 100_000);
    vectors = vectorsFor(operator);
  }

  private static Vectors vectorsFor(LinearOperator operator) {
    return new Vectors(operator.asPlan().map(Plan::threads).orElse(Options.defaults().threads()));
  }

  /** Returns {@link #auto(CsrMatrix, Options)} with the default options. */
  public static Solver auto(CsrMatrix matrix) {
    return auto(matrix, Options.defaults());
  }

  /**
   * Returns a solver that tunes a plan now, and at the first solve reads the matrix and chooses a
   * method and a preconditioner. It goes on to others if progress is poor. If the matrix is not
   * square, it minimises the residual. The matrix may be closed once this returns.
   */
  public static Solver auto(CsrMatrix matrix, Options options) {
    Plan plan = Plan.tune(matrix, options);
    Solver solver = plan.rows() == plan.cols() ? gmres(plan) : lsqr(plan);
    solver.ownPlan = plan;
    solver.automatic = new Automatic(solver, options);
    return solver;
  }

  /** Conjugate gradients, for a symmetric positive definite matrix and preconditioner. */
  public static Solver cg(LinearOperator operator) {
    return new Solver(operator, new ConjugateGradient());
  }

  /** MINRES, for a symmetric matrix. A preconditioner must be symmetric positive definite. */
  public static Solver minres(LinearOperator operator) {
    return new Solver(operator, new Minres());
  }

  /** BiCGSTAB, for any square matrix. */
  public static Solver bicgstab(LinearOperator operator) {
    return new Solver(operator, new BiCgStab());
  }

  /** GMRES that restarts every 30 iterations, for any square matrix. */
  public static Solver gmres(LinearOperator operator) {
    return gmres(operator, DEFAULT_RESTART);
  }

  /** GMRES, which keeps up to {@code restart} vectors. */
  public static Solver gmres(LinearOperator operator, int restart) {
    return new Solver(operator, new Gmres(atLeast(1, restart, "restart")));
  }

  /**
   * LSQR, which minimises the residual for a matrix of any shape. It has also converged once the
   * residual is orthogonal to the columns, to within the tolerance and whatever their units.
   */
  public static Solver lsqr(LinearOperator operator) {
    LeastSquares fit = new LeastSquares();
    Solver solver = new Solver(operator, new Lsqr(fit));
    solver.fit = fit;
    return solver;
  }

  private static int atLeast(int least, int value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(
          "%s must be at least %d, but is %d".formatted(name, least, value));
    }
    return value;
  }

  private static double checkTolerance(double value, String name) {
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be finite and at least 0, but is " + value);
    }
    return value;
  }

  /** Sets the relative residual to reach. The default is 1e-8. */
  public synchronized Solver tolerance(double relative) {
    checkOpen();
    tolerance = checkTolerance(relative, "the tolerance");
    return this;
  }

  /**
   * Sets a value of ‖b - A x‖ at which a solve has converged, whatever the relative residual and
   * the scale of the rows. The default is 0.
   */
  public synchronized Solver absoluteTolerance(double norm) {
    checkOpen();
    absoluteTolerance = checkTolerance(norm, "the absolute tolerance");
    return this;
  }

  /**
   * Sets the iteration limit, for all attempts together. The default is 10 for each column, within
   * 1,000 to 100,000, for each attempt.
   */
  public synchronized Solver maxIterations(int limit) {
    checkOpen();
    maxIterations = atLeast(0, limit, "the iteration limit");
    limitGiven = true;
    return this;
  }

  /**
   * Has a least-squares solver minimise ‖b - A x‖² + lambda² ‖x‖², as ridge regression does. The
   * default is 0.
   */
  public synchronized Solver damping(double lambda) {
    fit("damping").setDamping(checkTolerance(lambda, "the damping"));
    return this;
  }

  /**
   * Sets whether a least-squares solver divides the columns by their norms, which often saves
   * iterations. If several x fit equally well, it then no longer finds the shortest. By default it
   * does so only if the norms differ by more than 1,000 times and the matrix is not wide.
   */
  public synchronized Solver columnScaling(boolean isOn) {
    fit("column scaling").setColumnScaling(isOn);
    return this;
  }

  private LeastSquares fit(String setting) {
    checkIdle();
    if (fit == null) {
      throw new IllegalArgumentException(
          "only least squares takes " + setting + "; use Solver.lsqr");
    }
    return fit;
  }

  public synchronized Solver preconditioner(Preconditioner approximateInverse) {
    checkOpen();
    if (automatic != null) {
      throw new IllegalArgumentException("an automatic solver chooses its own preconditioner");
    }
    if (method.isLeastSquares()) {
      throw new IllegalArgumentException("LSQR takes no preconditioner");
    }
    preconditioner = requireNonNull(approximateInverse, "preconditioner");
    return this;
  }

  /**
   * Tells an automatic solver where a solid's nodes are, as for {@link
   * NearNullSpace#ofCoordinates}.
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
    if (automatic == null) {
      throw new UnsupportedOperationException(
          "only an automatic solver builds multigrid; give the vectors to Preconditioner.amg instead");
    }
    automatic.setModes(requireNonNull(space, "space"));
    return this;
  }

  public synchronized Solver listener(SolveListener progress) {
    checkOpen();
    listener = requireNonNull(progress, "listener");
    return this;
  }

  /**
   * Sets the most threads for the passes over vectors. The default is a plan's own count, or all.
   */
  public synchronized Solver threads(int count) {
    checkOpen();
    vectors = new Vectors(atLeast(1, count, "threads"));
    threadsGiven = true;
    method.forget();
    return this;
  }

  /** Returns what it multiplies by. An automatic solver's is a plan, which the solver closes. */
  public synchronized LinearOperator operator() {
    checkOpen();
    return operator;
  }

  /**
   * Takes another operator of the same shape. The preconditioner and the work vectors stay. An
   * automatic solver takes only a plan, and chooses afresh.
   */
  public synchronized Solver operator(LinearOperator next) {
    checkIdle();
    if (requireNonNull(next, "operator").rows() != operator.rows()
        || next.cols() != operator.cols()) {
      throw new IllegalArgumentException(
          "the new operator is %d x %d, but this solver is for %d x %d"
              .formatted(next.rows(), next.cols(), operator.rows(), operator.cols()));
    }
    if (automatic != null) {
      if (next.asPlan().isEmpty()) {
        throw new IllegalArgumentException(
            "an automatic solver reads its matrix, and so needs a plan");
      }
      automatic.reset();
    }
    vectors = threadsGiven ? vectors : vectorsFor(next);
    replaceOperator(next, next.equals(ownPlan) ? ownPlan : null);
    return this;
  }

  /**
   * Takes new values on the pattern of its plan, ordered as for {@link Plan#withValues}. The
   * built-in preconditioners are made again for them. The plan and the preconditioner that you gave
   * are neither changed nor closed. If this throws, the solver is as it was.
   *
   * @throws UnsupportedOperationException if the operator is not a plan
   */
  public synchronized Solver update(double[] values) {
    checkIdle();
    Optional<Plan> plan = operator.asPlan();
    if (plan.isEmpty()) {
      throw new UnsupportedOperationException(
          "only a plan can take new values; give the solver a new operator instead");
    }
    Plan next = plan.get().withValues(requireNonNull(values, "values"));
    try {
      if (automatic != null) {
        automatic.update();
      } else if (preconditioner != null) {
        preconditioner = preconditioner.refreshed(next);
      }
    } catch (RuntimeException | Error e) {
      next.close();
      throw e;
    }
    replaceOperator(next, next);
    return this;
  }

  private void replaceOperator(LinearOperator next, @Nullable Plan owned) {
    if (!next.equals(ownPlan)) {
      closeOwnPlan();
    }
    operator = next;
    ownPlan = owned;
    rows.forget();
    method.forget();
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
    checkOpen();
    return new InverseOperator(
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

  SolveResult solveFromZero(double[] b, double[] x) {
    return solve(new double[][] {b}, new double[][] {x}, /* fromZero= */ true).getFirst();
  }

  private synchronized List<SolveResult> solve(double[][] b, double[][] x, boolean fromZero) {
    checkIdle();
    RightHandSides sides = new RightHandSides(operator, vectors, b, x, fromZero);
    attempts.clear();
    solving = true;
    try {
      if (fit == null) {
        return sides.solveEach(this::solveSquare, this::noted);
      }
      List<SolveResult> results = sides.solveTogether(fit, this);
      results.forEach(this::noted);
      return results;
    } finally {
      solving = false;
    }
  }

  private SolveResult solveSquare(double[] b, double bNorm, double[] x) {
    return automatic != null
        ? automatic.solve(b, bNorm, x)
        : noted(run(b, bNorm, x, new Run.Limits(maxIterations, listener)));
  }

  SolveResult run(double[] b, double bNorm, double[] x, Run.Limits limits) {
    SolveResult result = numbering.solve(this, b, bNorm, x, limits);
    return method.needsSymmetry() && Diagnosis.isWorthwhile(result)
        ? operator.asPlan().map(plan -> Diagnosis.explained(result, plan)).orElse(result)
        : result;
  }

  /** Adds a result to the explanation, as one of the present method and preconditioner. */
  SolveResult noted(SolveResult result) {
    attempts.add(SolverExplanation.Attempt.of(method, preconditioner, result));
    return result;
  }

  /** Returns what the last solve tried and why, and the levels of any multigrid, as text. */
  public String explain() {
    return explanation().toString();
  }

  /** Returns what {@link #explain} says, as a record. */
  public synchronized SolverExplanation explanation() {
    checkOpen();
    return new SolverExplanation(
        automatic == null
            ? ""
            : fit != null ? "not square, so the residual is minimised" : automatic.findings(),
        attempts,
        switch (preconditioner) {
          case Multigrid cycle -> cycle.levels();
          case SaddleBlocks blocks -> blocks.levels();
          case null, default -> List.of();
        });
  }

  synchronized Optional<Preconditioner> currentPreconditioner() {
    checkIdle();
    return automatic == null ? Optional.ofNullable(preconditioner) : Optional.empty();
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

  private void closeOwnPlan() {
    if (ownPlan != null) {
      ownPlan.close();
      ownPlan = null;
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
      if (automatic != null) {
        automatic.reset();
      }
      closeOwnPlan();
      preconditioner = null;
      work.clear();
      numbering.clear();
      rows.clear();
      if (fit != null) {
        fit.clear();
      }
    }
  }
}
