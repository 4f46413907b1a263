package org.sparsetune.spark;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveListener;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;

/**
 * Minimises ‖b - A x‖² + λ² ‖x‖² for a {@link TallMatrix} and its labels b, with at most one job
 * for each iteration. The setters change it.
 *
 * <p>It runs conjugate gradients on the normal equations, with C dividing each column by its norm:
 *
 * <pre>
 *   g = Aᵀ (b - A x) - λ² x      C (AᵀA + λ² I) C d = C g      x = x + C d
 * </pre>
 *
 * Those lose twice the digits that A alone would. So it repeats these steps with a g that the
 * executors compute afresh, which wins the digits back, as iterative refinement does.
 */
public final class TallLeastSquares {
  /** Rounding keeps conjugate gradients from doing much better in one round. */
  private static final double MOST_FALL = 1e-10;

  private static final double ROUNDING = 64 * Math.ulp(1.0);

  private final TallMatrix matrix;
  private double damping;
  private double tolerance = 1e-8;
  private int maxIterations;
  private SolveListener listener = (_, _) -> true;

  TallLeastSquares(TallMatrix matrix) {
    this.matrix = matrix;
    maxIterations = Math.clamp(10L * matrix.cols(), 1000, 100_000);
  }

  private static double checked(double value, String name) {
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be finite and at least 0, but is " + value);
    }
    return value;
  }

  /** Sets λ, as ridge regression does. The default is 0. */
  public synchronized TallLeastSquares damping(double lambda) {
    damping = checked(lambda, "the damping");
    return this;
  }

  /**
   * Sets how nearly the residual must be orthogonal to each column, as the cosine of their angle. A
   * solve has also converged if the residual is this share of b. The default is 1e-8.
   */
  public synchronized TallLeastSquares tolerance(double relative) {
    tolerance = checked(relative, "the tolerance");
    return this;
  }

  /** Sets the iteration limit. The default is 10 for each column, within 1,000 to 100,000. */
  public synchronized TallLeastSquares maxIterations(int limit) {
    maxIterations = (int) checked(limit, "the iteration limit");
    return this;
  }

  /** Sets who hears of each iteration, with the size of C g over ‖b‖, and may cancel the solve. */
  public synchronized TallLeastSquares listener(SolveListener progress) {
    listener = requireNonNull(progress, "listener");
    return this;
  }

  /**
   * Improves x, which holds the starting guess. The result's residual is ‖b - A x‖ / ‖b‖. Check the
   * result, or call {@link SolveResult#orThrow}.
   */
  public synchronized SolveResult solve(double[] x) {
    if (x.length != matrix.cols()) {
      throw new IllegalArgumentException(
          "x has %d entries, but the matrix has %d columns".formatted(x.length, matrix.cols()));
    }
    double[] g = new double[x.length];
    double bNorm = matrix.gradient(new double[x.length], g);
    if (bNorm == 0) {
      Arrays.fill(x, 0);
      return new SolveResult(Outcome.ZERO_RIGHT_HAND_SIDE, 0, 0, "");
    }
    double[] norms = matrix.columnNorms();
    Arrays.setAll(norms, j -> norms[j] == 0 && damping == 0 ? 1 : Math.hypot(norms[j], damping));
    try (Solver cg = Solver.cg(normalEquations(norms))) {
      return new Refinement(cg, norms, bNorm, x, g).run();
    }
  }

  private LinearOperator normalEquations(double[] norms) {
    LinearOperator gram = matrix.quickestGram();
    return new SymmetricOperator(
        norms.length,
        (in, out) -> {
          for (int v = 0; v < in.length; v++) {
            double[] d = in[v];
            double[] y = out[v];
            double[] x = new double[d.length];
            Arrays.setAll(x, j -> d[j] / norms[j]);
            gram.multiply(x, y);
            Arrays.setAll(y, j -> (y[j] + damping * (damping * x[j])) / norms[j]);
          }
        });
  }

  /** One solve. */
  private final class Refinement {
    private final Solver cg;
    private final double[] norms;
    private final double bNorm;
    private final double[] x;
    private final double[] g;
    private int iterations;

    /** Takes the gradient at zero. */
    Refinement(Solver cg, double[] norms, double bNorm, double[] x, double[] g) {
      this.cg = cg;
      this.norms = norms;
      this.bNorm = bNorm;
      this.x = x;
      this.g = g;
    }

    SolveResult run() {
      Outcome stop = null;
      double lastSize = Double.POSITIVE_INFINITY;
      while (true) {
        double xNorm = Norms.of(x, x.length);
        double rNorm = xNorm == 0 && iterations == 0 ? bNorm : matrix.gradient(x, g);
        Arrays.setAll(g, j -> (g[j] - damping * (damping * x[j])) / norms[j]);
        double size = Norms.of(g, g.length);
        double whole = Math.hypot(rNorm, damping * xNorm);
        double goal = Math.max(tolerance * whole, roundingInGradient());
        if (!Double.isFinite(size + whole + goal)) {
          return result(Outcome.NOT_FINITE, rNorm, "");
        }
        if (whole <= tolerance * bNorm) {
          return result(Outcome.CONVERGED, rNorm, "");
        }
        if (Arrays.stream(g).allMatch(entry -> Math.abs(entry) <= goal)) {
          return result(Outcome.CONVERGED, rNorm, "x is a least-squares solution");
        }
        if (stop != null) {
          return result(stop, rNorm, "");
        }
        if (size > lastSize / 2) {
          return result(
              Outcome.STAGNATED, rNorm, "the columns are too nearly dependent; damping would help");
        }
        lastSize = size;
        stop = correct(size, goal);
      }
    }

    /** Returns what rounding in b - A x can leave in an entry of C g. */
    private double roundingInGradient() {
      double terms = bNorm;
      for (int j = 0; j < x.length; j++) {
        terms = Math.max(terms, Math.abs(x[j]) * norms[j]);
      }
      return ROUNDING * terms;
    }

    /** Adds C d to x. Returns why no further round may follow, or null. */
    private @Nullable Outcome correct(double size, double goal) {
      double[] d = new double[x.length];
      int before = iterations;
      SolveResult round =
          cg.tolerance(Math.max(MOST_FALL, goal / size / 4))
              .maxIterations(maxIterations - iterations)
              .listener((i, left) -> listener.proceed(before + i, left * size / bNorm))
              .solve(g, d);
      iterations += round.iterations();
      Arrays.setAll(x, j -> x[j] + d[j] / norms[j]);
      return switch (round.outcome()) {
        case ITERATION_LIMIT, CANCELLED, INTERRUPTED, NOT_FINITE -> round.outcome();
        default -> null;
      };
    }

    private SolveResult result(Outcome outcome, double rNorm, String note) {
      return new SolveResult(outcome, iterations, rNorm / bNorm, note);
    }
  }
}
