package org.sparsetune.solver;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;

/**
 * One solve. It computes the true residual, has the method work that off, and repeats until the
 * true residual passes the stopping rule. The method sees the residual scaled to a norm near 1.
 */
final class Run {
  private static final int FRUITLESS_STARTS = 3;
  private static final double LEAST_PROGRESS = 0.9999;
  private static final double DIVERGED = 1e30;
  private static final double LEAST_MARGIN = 1e-3;

  /** An estimate that has fallen this far from its peak no longer follows the true residual. */
  private static final double EXHAUSTED = 1e-17;

  /** Rounding that leaves a larger scaled residual means that the matrix is as good as singular. */
  private static final double MOST_ROUNDING = 1e-5;

  private static final String SINGULAR =
      "the matrix is singular to working precision, and b seems to lie outside its range";

  private static final String DRIFTING =
      "x grew while the residual did not fall, so the matrix may be singular or nearly so";

  /** What can end a solve before it has converged. */
  record Limits(int maxIterations, SolveListener listener) {}

  /** What a solver keeps from one run to the next. */
  record Tools(Method method, Workspace work, Scaling rows) {}

  final Method method;
  final LinearOperator operator;
  final Vectors vectors;
  final Workspace work;
  final Scaling rows;
  final Preconditioning preconditioning;
  final double[] b;
  final double[] x;

  /** The scaled residual, which the method may overwrite. */
  final double[] r;

  /** What one unit of the scaled problem is in x. A power of two. */
  double unit = 1;

  private final SolveListener listener;
  private final int maxIterations;
  private final StoppingRule rule;
  private final Settling settling;
  private final BestIterate best = new BestIterate(this);

  private Residual start = new Residual(1, 1);
  private Residual current = start;
  private Residual least = new Residual(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
  private double xNorm;
  private double peak;
  private double margin = 1;
  private boolean estimateWasMet;
  private int fruitless;
  private int iterations;
  private @Nullable Outcome stop;
  private String reason = "";

  /** The operator, the preconditioner and the vectors are in one numbering. */
  Run(
      Solver solver,
      Tools tools,
      LinearOperator operator,
      @Nullable Preconditioner preconditioner,
      double[] b,
      double bNorm,
      double[] x,
      Limits limits) {
    this.operator = operator;
    vectors = solver.vectors;
    work = tools.work;
    rows = tools.rows;
    method = tools.method;
    listener = limits.listener;
    maxIterations = limits.maxIterations;
    this.b = b;
    this.x = x;
    r = work.residual();
    rows.estimate(this, operator::multiply, work.likeX(0), work.likeB(0), r);
    rule = new StoppingRule(this, rows, bNorm, solver.tolerance, solver.absoluteTolerance);
    settling = new Settling(this, solver.tolerance);
    preconditioning = new Preconditioning(preconditioner, rows, vectors);
    stop = preconditioning.failure();
    if (Double.isFinite(rows.largest())) {
      method.prepare(this);
    }
  }

  SolveResult solve() {
    SolveResult result;
    while ((result = restart()) == null) {
      method.iterate(this);
    }
    return result;
  }

  /** Tests the true residual. Returns the result, or null if the method should now work it off. */
  @Nullable SolveResult restart() {
    if (!Double.isFinite(rows.largest())) {
      return result(Outcome.NOT_FINITE, new Residual(Double.NaN, Double.NaN), "");
    }

    xNorm = vectors.norm(x);
    Residual residual = isAtZero() ? residualOfZero() : trueResidual(x, r);
    if (Double.isFinite(xNorm) && accepts(residual)) {
      return result(Outcome.CONVERGED, residual, "");
    }
    best.settleCandidate();
    if (!Double.isFinite(residual.worst()) || !Double.isFinite(xNorm)) {
      return result(Outcome.NOT_FINITE, best.restore(), "");
    }
    boolean drifting = !best.offer(x, xNorm, residual);
    checkProgress(residual);
    start = isTimeToDropRounding(residual) ? rule.dropRounding(r) : residual;
    if (accepts(start)) {
      return drifting || residual.scaled() > Math.max(MOST_ROUNDING, rule.tolerance)
          ? result(Outcome.STAGNATED, best.restore(), SINGULAR)
          : result(Outcome.CONVERGED, residual, "the residual is down to rounding");
    }
    unit =
        Vectors.powerOfTwoNear(method.isLeastSquares() ? rule.norm(start) : rule.scaledNorm(start));
    vectors.scale(1 / unit, r, r);
    if (method.hasOptimum(this)) {
      return result(Outcome.CONVERGED, residual, "x is a least-squares solution");
    }
    if (stop != null) {
      // A preconditioner needs the work of an inner solve, even if its residual has risen.
      boolean stays =
          stop == Outcome.CANCELLED
              || (stop == Outcome.ITERATION_LIMIT && Preconditioning.isUnderWay());
      return failure(
          stop,
          stays ? residual : best.restore(),
          drifting && reason.isEmpty() ? DRIFTING : reason);
    }
    beginIterations();
    return null;
  }

  private boolean accepts(Residual residual) {
    return rule.isMetAbsolutely(residual, 1)
        || (rule.isMetRelatively(residual, 1) && settling.confirm(residual, estimateWasMet));
  }

  private void beginIterations() {
    // An estimate that has misled once must be met with room to spare.
    margin = estimateWasMet ? Math.max(LEAST_MARGIN, margin / 2) : margin;
    estimateWasMet = false;
    peak = start.worst();
    current = start;
    best.restart();
  }

  private Residual residualOfZero() {
    vectors.scale(1, b, r);
    return new Residual(1, 1);
  }

  /** Sets {@code into} to b - A {@code at}, and measures it. */
  Residual trueResidual(double[] at, double[] into) {
    operator.multiply(at, into);
    return rule.measure(into, vectors.subtractFrom(b, into), 1);
  }

  private void checkProgress(Residual residual) {
    boolean fell =
        residual.plain() < LEAST_PROGRESS * least.plain()
            || residual.scaled() < LEAST_PROGRESS * least.scaled();
    fruitless = fell ? 0 : fruitless + 1;
    least =
        new Residual(
            Math.min(least.plain(), residual.plain()), Math.min(least.scaled(), residual.scaled()));
    checkLimits();
    if (stop == null && fruitless == FRUITLESS_STARTS) {
      stop = Outcome.STAGNATED;
    }
  }

  /** Looking for rounding costs products, so a method that is getting on is left alone. */
  private boolean isTimeToDropRounding(Residual residual) {
    return (iterations == 0 || estimateWasMet || fruitless > 0 || stop != null)
        && rule.mayBeRounding(residual, xNorm);
  }

  private void checkLimits() {
    if (stop == null && Thread.currentThread().isInterrupted()) {
      stop = Outcome.INTERRUPTED;
    } else if (stop == null && iterations >= maxIterations) {
      stop = Outcome.ITERATION_LIMIT;
    }
  }

  /** Says why a solve failed whose plain residual would seem to be good enough. */
  private SolveResult failure(Outcome outcome, Residual residual, String why) {
    if (!why.isEmpty() || !(residual.plain() <= rule.tolerance)) {
      return result(outcome, residual, why);
    }
    return result(
        outcome,
        residual,
        residual.scaled() <= rule.tolerance
            ? "x was still changing, so the matrix is too ill-conditioned for this residual"
            : String.format(
                Locale.ROOT,
                "with each row divided by its norm, the residual is still %.3g",
                residual.scaled()));
  }

  private SolveResult result(Outcome outcome, Residual residual, String why) {
    String note =
        Stream.of(why, preconditioning.note())
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return new SolveResult(outcome, iterations, residual.plain(), note);
  }

  /** Returns what ranks iterates: less is better. Least squares minimises the plain residual. */
  double merit(Residual residual) {
    return method.isLeastSquares() && residual.plain() > rule.tolerance
        ? residual.plain()
        : residual.worst();
  }

  boolean isAtZero() {
    return xNorm == 0;
  }

  double tolerance() {
    return rule.tolerance;
  }

  /** Returns the factor by which the method's estimate should undercut the tolerance. */
  double margin() {
    return margin;
  }

  /** Returns whether the method last stopped because it took itself to be done. */
  boolean missedItsEstimate() {
    return estimateWasMet;
  }

  /** Returns the estimate of a method that keeps r up to date, given the norm of r. */
  Residual estimateFromNorm(double norm) {
    return rule.estimate(r, norm, unit);
  }

  /** Returns the estimate of a method that knows what share of its first residual is left. */
  Residual estimateFromShare(double share) {
    return start.times(share);
  }

  boolean isMet(Residual estimate) {
    return rule.isMetAbsolutely(estimate, margin)
        || rule.isMetRelatively(estimate, margin * settling.strictness());
  }

  /** Must be called before each change to x, with the residual that the change will leave. */
  void beforeStep(Residual next) {
    best.beforeStep(current, next);
    settling.beforeStep(current, next);
    current = next;
  }

  /** Stands in for {@link #beforeStep} where a step is minor, and cannot raise the residual. */
  void afterStep(Residual estimate) {
    settling.beforeStep(current, estimate);
    current = estimate;
  }

  /** Counts an iteration that leaves this residual, and returns whether to go on. */
  boolean proceed(Residual estimate) {
    return proceed(estimate, false);
  }

  /** Does the same for a method that can also be done for a reason of its own. */
  boolean proceed(Residual estimate, boolean done) {
    if (!listener.proceed(++iterations, estimate.plain())) {
      stop = Outcome.CANCELLED;
    } else if (!(estimate.scaled() < DIVERGED * start.scaled())) {
      fail(estimate.scaled(), Outcome.BREAKDOWN, "the residual has diverged");
    }
    checkLimits();
    peak = Math.max(peak, estimate.worst());
    estimateWasMet = done || isMet(estimate) || estimate.worst() < EXHAUSTED * peak;
    return stop == null && !estimateWasMet;
  }

  /** Ends the solve because of a number that the method cannot use. */
  void fail(double culprit, Outcome ifFinite, String why) {
    if (Thread.currentThread().isInterrupted()) {
      stop = Outcome.INTERRUPTED; // an inner solve that was cut short leaves such numbers
    } else if (Double.isFinite(culprit)) {
      stop = ifFinite;
      reason = why;
    } else {
      stop = Outcome.NOT_FINITE;
    }
  }
}
