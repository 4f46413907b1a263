package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/**
 * Solves A x = b by iteration. A solver keeps its work vectors, so that solving again allocates
 * none. Its setters change it, and it runs one solve at a time.
 *
 * <p>A solve gives the same bits on every run, if its operator and preconditioner do.
 */
public final class Solver {
  private static final double DEFAULT_TOLERANCE = 1e-8;
  private static final int DEFAULT_RESTART = 30;

  final LinearOperator operator;
  Vectors vectors;
  double tolerance = DEFAULT_TOLERANCE;
  int maxIterations;
  @Nullable Preconditioner preconditioner;
  SolveListener listener = (_, _) -> true;

  private final Method method;
  private final double[] residual;

  private Solver(LinearOperator operator, Method method) {
    if (requireNonNull(operator, "operator").rows() != operator.cols()
        && !(method instanceof Lsqr)) {
      throw new IllegalArgumentException(
          "the matrix is %d x %d, and only LSQR takes one that is not square"
              .formatted(operator.rows(), operator.cols()));
    }
    this.operator = operator;
    this.method = method;
    residual = new double[operator.rows()];
    maxIterations = Math.clamp(10L * operator.cols(), 1000, 100_000);
    vectors =
        new Vectors(operator instanceof Plan plan ? plan.threads() : Options.defaults().threads());
  }

  /** Conjugate gradients, for a symmetric positive definite matrix and preconditioner. */
  public static Solver cg(LinearOperator operator) {
    return new Solver(operator, new ConjugateGradient());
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
   * norm of A<sup>T</sup> (b - A x), over that of A<sup>T</sup> b, meets the tolerance.
   */
  public static Solver lsqr(LinearOperator operator) {
    return new Solver(operator, new Lsqr());
  }

  private static int atLeast(int least, int value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(
          "%s must be at least %d, but is %d".formatted(name, least, value));
    }
    return value;
  }

  /** Sets the relative residual to reach. The default is 1e-8. */
  public synchronized Solver tolerance(double relative) {
    if (!(relative >= 0 && Double.isFinite(relative))) {
      throw new IllegalArgumentException(
          "the tolerance must be finite and at least 0, but is " + relative);
    }
    tolerance = relative;
    return this;
  }

  /** Sets the iteration limit. The default is 10 for each column, within 1,000 to 100,000. */
  public synchronized Solver maxIterations(int limit) {
    maxIterations = atLeast(0, limit, "the iteration limit");
    return this;
  }

  public synchronized Solver preconditioner(Preconditioner approximateInverse) {
    if (method instanceof Lsqr) {
      throw new IllegalArgumentException("LSQR takes no preconditioner");
    }
    preconditioner = requireNonNull(approximateInverse, "preconditioner");
    return this;
  }

  public synchronized Solver listener(SolveListener progress) {
    listener = requireNonNull(progress, "listener");
    return this;
  }

  /**
   * Sets the most threads for the passes over vectors. The default is a plan's own count, or all.
   */
  public synchronized Solver threads(int count) {
    vectors = new Vectors(atLeast(1, count, "threads"));
    return this;
  }

  /**
   * Improves x, which holds the starting guess, until it solves the system or the method stops.
   * Check the result, or call {@link SolveResult#orThrow}.
   */
  @SuppressWarnings("ReferenceEquality") // only one array can overlap itself
  public synchronized SolveResult solve(double[] b, double[] x) {
    if (requireNonNull(b, "b").length != operator.rows()
        || requireNonNull(x, "x").length != operator.cols()) {
      throw new IllegalArgumentException(
          "b has %d entries and x has %d, but the matrix is %d x %d"
              .formatted(b.length, x.length, operator.rows(), operator.cols()));
    }
    if (b == x && x.length > 0) {
      throw new IllegalArgumentException("b and x are one array; the solution needs its own");
    }
    return new Run(this, b, x, residual).solve(method);
  }
}
