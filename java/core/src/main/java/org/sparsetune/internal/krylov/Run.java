package org.sparsetune.internal.krylov;

import static org.sparsetune.internal.krylov.ConvergenceTuning.TUNING;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;

/**
 * Improves one x. It computes the true residual, has the method work that off, and repeats until
 * the true residual reaches a {@link Goal} or something stops it. The method sees the residual
 * scaled to a norm near 1. A run that has reached its goal can go on to a stricter one.
 *
 * <p>Entry i of r is mere rounding if it is within a few ulps of the terms of row i (Oettli and
 * Prager, 1964). No x in doubles does better, so such entries are left out once progress stalls.
 */
final class Run {
  static final String TOO_SLOW = "its progress was too slow";

  private static final double MIN_PROGRESS = 0.9999;
  private static final double DIVERGED = 1e30;

  /** A method may spend this share of its patience before its residual starts to fall. */
  private static final double GRACE = 0.15;

  /** An estimate that has fallen this far from its peak no longer follows the true residual. */
  private static final double EXHAUSTED = 1e-17;

  final LinearSystem system;
  final Operator operator;
  final Vectors vectors;
  final Preconditioning preconditioning;
  final double[] b;
  final double[] x;
  final Trend trend;

  /** The size of b, or of the first residual if b is zero. */
  final Residual whole;

  /** The scaled residual, which the method may overwrite. */
  final double[] r;

  /** What one unit of the scaled problem is in x. A power of two. */
  double unit = 1;

  /** The start of a probe that will follow, from which the method may remove what it can. */
  double @Nullable [] probeStart;

  // Once the run has halted, these say where.
  Residual residual = Residual.UNKNOWN;
  Residual withoutRounding = Residual.UNKNOWN;
  boolean hasReachedGoal;
  int iterations;
  @Nullable Status stop;
  String reason = "";
  boolean wasSlow;

  private final Goal goal;
  private final Controls controls;
  private final BestIterate best;
  private Residual current = Residual.UNKNOWN;
  private Residual least = new Residual(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
  private double startedFrom;
  private double peak;
  private double firstShare;
  private double leastShare = Double.POSITIVE_INFINITY;
  private double margin = 1;
  private boolean estimateWasMet;
  private int fruitless;

  /** Borrows its vectors from a scope that outlasts it. */
  Run(
      LinearSystem system,
      double[] b,
      double[] x,
      Goal goal,
      Controls controls,
      Workspace.Scope scope) {
    this.system = system;
    this.b = b;
    this.x = x;
    this.goal = goal;
    this.controls = controls;
    operator = system.operator;
    vectors = system.vectors;
    preconditioning = system.preconditioning;
    r = scope.take(b.length);
    double bNorm = vectors.norm(b);
    whole = bNorm > 0 ? system.measure(b, bNorm) : system.residual(b, x, r);
    double firstMark = goal.firstMark() * system.strength(whole);
    trend = new Trend(system, x, scope.take(x.length), firstMark, goal.fall());
    best = new BestIterate(this, scope);
    stop = preconditioning.failure();
  }

  /** Iterates until each of some runs of one system has halted. */
  static void advance(List<Run> runs) {
    for (List<Run> going = new ArrayList<>(runs); ; ) {
      going.removeIf(Run::halts);
      if (going.isEmpty()) {
        return;
      }
      LinearSystem system = going.getFirst().system;
      system.method.iterate(going, system.work);
    }
  }

  void advance() {
    advance(List.of(this));
  }

  /** Tests the true residual. Unless the run halts, it makes ready for the method. */
  private boolean halts() {
    boolean isResumed = hasReachedGoal;
    double xNorm = vectors.norm(x);
    if (xNorm == 0 && vectors.norm(b) > 0 && Double.isFinite(system.norm())) {
      vectors.scale(1, b, r);
      residual = whole;
    } else {
      residual = system.residual(b, x, r);
    }
    withoutRounding = residual;
    if (!Double.isFinite(residual.plain() + residual.scaled() + xNorm + system.norm())) {
      best.settleCandidate();
      stop = Status.NOT_FINITE;
      hasReachedGoal = false;
      return true;
    }
    trend.endStage(system.strength(residual));
    hasReachedGoal = goal.accepts(residual);
    if (hasReachedGoal) {
      return true;
    }
    best.settleCandidate();
    best.offer(x, xNorm, residual);
    checkProgress();
    // Looking for rounding costs products, so a method that is getting on is left alone.
    if ((iterations == 0 || estimateWasMet || fruitless > 0 || stop != null) && xNorm > 0) {
      dropRounding(xNorm);
    }
    if (hasReachedGoal || stop != null) {
      return true;
    }
    // An estimate that has misled once must be met with room to spare.
    margin = estimateWasMet && !isResumed ? Math.max(TUNING.minMargin(), margin / 2) : margin;
    begin();
    return false;
  }

  private void checkProgress() {
    boolean fell =
        residual.plain() < MIN_PROGRESS * least.plain()
            || residual.scaled() < MIN_PROGRESS * least.scaled()
            || residual.normal() < MIN_PROGRESS * least.normal();
    fruitless = fell ? 0 : fruitless + 1;
    least =
        new Residual(
            Math.min(least.plain(), residual.plain()),
            Math.min(least.scaled(), residual.scaled()),
            Math.min(least.normal(), residual.normal()));
    checkLimits();
    if (stop == null && fruitless == TUNING.fruitlessStarts()) {
      stop = Status.STAGNATED;
    }
  }

  private void dropRounding(double xNorm) {
    double terms = system.scales.rows.largest * xNorm + whole.plain();
    if (residual.plain() <= Goal.ROUNDING * terms) {
      try (Workspace.Scope scope = system.work.open()) {
        double[] sizes = scope.take(r.length);
        system.terms.measure(x, sizes);
        for (int i = 0; i < r.length; i++) {
          double small = goal.rounding() * (sizes[i] + Math.abs(b[i]));
          r[i] = Math.abs(r[i]) <= small && Double.isFinite(small) ? 0 : r[i];
        }
      }
      withoutRounding = system.measure(r, vectors.norm(r));
      hasReachedGoal = goal.accepts(withoutRounding);
    }
    // The rounding of x hides the rest of a normal residual that the method has worked off. Its
    // estimate can be trusted if it began from little more than the misfit.
    double scaledTerms = system.norm() * trend.size.euclidean() + whole.plain();
    if (!hasReachedGoal
        && estimateWasMet
        && withoutRounding.plain() >= startedFrom / 2
        && withoutRounding.normal() <= Goal.ROUNDING * scaledTerms
        && goal.accepts(withoutRounding.withNormal(current.normal()))) {
      withoutRounding = withoutRounding.withNormal(current.normal());
      hasReachedGoal = true;
    }
  }

  private void begin() {
    estimateWasMet = false;
    current = withoutRounding;
    startedFrom = current.plain();
    peak = share(current);
    trend.lowerLevel(system.strength(current));
    unit = Vectors.powerOfTwoNear(system.strength(current));
    vectors.scale(1 / unit, r, r);
    best.restart();
  }

  private void checkLimits() {
    if (stop == null && Thread.currentThread().isInterrupted()) {
      stop = Status.INTERRUPTED;
    } else if (stop == null && iterations >= controls.maxIterations()) {
      stop = Status.ITERATION_LIMIT;
    }
  }

  /** Puts the iterate with the smallest residual in x. */
  void restoreBest() {
    residual = best.restore();
    trend.size = system.sizeOf(x);
    withoutRounding = residual;
  }

  /** Computes the residual again, after x was changed from outside. */
  void remeasure() {
    residual = system.residual(b, x, r);
    withoutRounding = residual;
  }

  double share(Residual part) {
    return part.shareOf(whole);
  }

  /** Returns the estimate of a method that keeps r up to date, given the norm of r. */
  Residual estimateFromNorm(double norm) {
    Norms rows = system.scales.rows;
    Residual guess = whole.times(norm * unit / whole.plain());
    // The pass over r is spared while the plain norm tells enough.
    return rows.weights == null || (guess.scaled() > trend.mark && rows.weightsIfFarApart() == null)
        ? guess
        : new Residual(norm * unit, vectors.norm(rows.weights, r) * unit);
  }

  /** Returns the estimate of a method that knows what share of its first residual is left. */
  Residual estimateFromShare(double share) {
    return withoutRounding.times(share);
  }

  boolean isMet(Residual estimate) {
    return goal.isReached(estimate, margin);
  }

  /** Returns whether x must be up to date when {@link #proceed} hears of this residual. */
  boolean wantsIterate(Residual estimate) {
    return system.strength(estimate) <= trend.mark;
  }

  /** Must be called before each change to x, with the residual that the change will leave. */
  void beforeStep(Residual next) {
    best.beforeStep(current, next);
    current = next;
  }

  /** Stands in for {@link #beforeStep} where a step cannot raise the residual. */
  void afterMinorStep(Residual estimate) {
    current = estimate;
  }

  /** Counts an iteration that leaves this residual, and returns whether to go on. */
  boolean proceed(Residual estimate) {
    if (!controls.listener().proceed(++iterations, estimate.plain() / whole.plain())) {
      stop = Status.CANCELLED;
    } else if (!(estimate.scaled() / DIVERGED < withoutRounding.scaled())) {
      fail(estimate.scaled(), Status.BREAKDOWN, "the residual has diverged");
    } else if (isTooSlow(estimate.plain() / whole.plain())) {
      wasSlow = true;
      fail(0, Status.STAGNATED, TOO_SLOW);
    }
    checkLimits();
    if (wantsIterate(estimate) && !isMet(estimate)) {
      trend.endStage(system.strength(estimate));
      goal.afterStage(estimate);
    }
    peak = Math.max(peak, share(estimate));
    estimateWasMet =
        isMet(estimate)
            || share(estimate) < EXHAUSTED * peak
            || estimate.normal() <= Math.ulp(estimate.plain()) / 2;
    return stop == null && !estimateWasMet;
  }

  private boolean isTooSlow(double share) {
    firstShare = iterations == 1 ? Math.max(share, 1) : firstShare;
    leastShare = Math.min(leastShare, share);
    double spent = (double) iterations / controls.patience() - GRACE;
    double fall = Math.clamp(controls.tolerance(), Math.ulp(1.0), 0.1);
    // The residual of a fit need not fall, but that of its probe must.
    boolean mustFall = !system.method.isLeastSquares() || goal instanceof ProbeSolve;
    return mustFall && spent > 0 && leastShare > firstShare * Math.pow(fall, spent);
  }

  /** Ends the run because of a number that the method cannot use. */
  void fail(double culprit, Status ifFinite, String why) {
    if (Thread.currentThread().isInterrupted()) {
      stop = Status.INTERRUPTED; // an inner solve that was cut short leaves such numbers
    } else if (Double.isFinite(culprit)) {
      stop = ifFinite;
      reason = why;
    } else {
      stop = Status.NOT_FINITE;
    }
  }
}
