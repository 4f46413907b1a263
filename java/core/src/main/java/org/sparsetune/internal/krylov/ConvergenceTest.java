package org.sparsetune.internal.krylov;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.krylov.ConvergenceTuning.TUNING;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Status;

/**
 * Judges one of a caller's solves. It has converged if ‖r‖ meets the absolute tolerance, or if the
 * residual tests hold and the estimated error is under its bound. With W to equalise the rows and C
 * the columns, the residual tests are
 *
 * <pre>
 *   ‖r‖ ≤ tolerance ‖b‖  and  ‖W r‖ ≤ tolerance ‖W b‖,
 * </pre>
 *
 * or for least squares, whose residual need not vanish,
 *
 * <pre>
 *   ‖C Aᵀ r‖ ≤ tolerance ‖C Aᵀ b‖  and  ‖C Aᵀ r‖ ≤ tolerance ‖r‖ √(columns / rows).
 * </pre>
 *
 * <p>The estimate is the residual times the largest gain that the run or a probe has seen. If it is
 * too large, the run goes on to a smaller residual. At rounding, {@link Refinement} measures it.
 */
final class ConvergenceTest implements Goal {

  /** A method that is given up later than this would be as slow on a probe. */
  private static final int SHORT_SOLVE = 200;

  /** An x with less than this share of the size that b would give it is zero but for rounding. */
  private static final double ZERO = 1e-10;

  final Run run;
  private final LinearSystem system;
  private final Controls controls;
  private final Evidence evidence;
  private final double tolerance;

  /**
   * Whether the run does a part of the probe's work, and so must measure its gain as a probe does.
   */
  private final boolean carriesProbe;

  private Size gain = Size.ZERO;

  /** The part of the residual that x can change must fall to this. */
  private double ceiling = Double.POSITIVE_INFINITY;

  private @Nullable Verdict verdict;

  ConvergenceTest(
      LinearSystem system,
      Evidence evidence,
      double[] b,
      double[] x,
      Controls controls,
      Workspace.Scope scope) {
    this.system = system;
    this.evidence = evidence;
    this.controls = controls;
    tolerance = controls.tolerance();
    carriesProbe =
        !isProbeOptional() && controls.absoluteTolerance() == 0 && evidence.takesHeadStart();
    run = new Run(system, b, x, this, controls, scope);
    run.probeStart = carriesProbe ? ProbeSolve.randomStart(system, scope) : null;
  }

  @Override
  public double firstMark() {
    return carriesProbe ? 1 : TUNING.firstMark() * Math.max(tolerance, ROUNDING);
  }

  @Override
  public double fall() {
    return carriesProbe ? ProbeTuning.TUNING.fall() : Goal.super.fall();
  }

  private boolean isProbeOptional() {
    return controls.errorBound() >= 1 || Preconditioning.isUnderWay();
  }

  /** Runs some solves of one system to their ends, in step. */
  static List<Verdict> solve(List<ConvergenceTest> all) {
    for (List<ConvergenceTest> open = new ArrayList<>(all); !open.isEmpty(); ) {
      List<Run> runs = new ArrayList<>();
      for (ConvergenceTest test : open) {
        runs.add(test.run);
      }
      Run.advance(runs);
      open.removeIf(ConvergenceTest::concludes);
    }
    List<Verdict> verdicts = new ArrayList<>();
    for (ConvergenceTest test : all) {
      verdicts.add(requireNonNull(test.verdict));
    }
    return verdicts;
  }

  @Override
  public boolean isReached(Residual residual, double margin) {
    return meetsAbsoluteTolerance(residual, margin)
        || (meetsTolerance(residual, margin) && reducible(residual, gain) <= margin * ceiling);
  }

  private boolean meetsAbsoluteTolerance(Residual residual, double margin) {
    return controls.absoluteTolerance() > 0
        && residual.plain() <= margin * controls.absoluteTolerance();
  }

  private boolean meetsTolerance(Residual residual, double margin) {
    double aspect = Math.sqrt(Math.min(1, (double) run.x.length / run.b.length));
    double optimal = tolerance * Math.min(run.whole.normal(), aspect * residual.plain());
    return run.share(residual) <= margin * tolerance
        || residual.normal() <= Math.max(margin * optimal, Math.ulp(residual.plain()));
  }

  /** Returns a bound on the part of a residual that lies in the matrix's range. */
  static double reducible(LinearSystem system, Residual residual, Size gain) {
    if (!system.method.isLeastSquares()) {
      return residual.scaled();
    }
    double condition = Math.max(1, gain.euclidean() * system.norm());
    return Math.min(residual.plain(), condition * residual.normal());
  }

  private double reducible(Residual residual, Size known) {
    return reducible(system, residual, known);
  }

  private boolean concludes() {
    verdict = conclude();
    return verdict != null;
  }

  /** Judges a run that has halted. Returns null if it should go on to a stricter goal. */
  private @Nullable Verdict conclude() {
    if (run.hasReachedGoal && meetsAbsoluteTolerance(run.withoutRounding, 1)) {
      return converged(estimate(evidence.atHand()), evidence.atHand());
    }
    boolean hasPassedBefore = ceiling < Double.POSITIVE_INFINITY;
    if (!run.hasReachedGoal) {
      Status stop = requireNonNull(run.stop);
      // A preconditioner needs the work of an inner solve, even if its residual has risen.
      boolean isCutShort = stop == Status.ITERATION_LIMIT && Preconditioning.isUnderWay();
      if (stop != Status.CANCELLED && !isCutShort) {
        run.restoreBest();
      }
      // A singular matrix gathers the rounding of all rows in a few, which then never pass.
      boolean isAtRounding =
          !system.method.isLeastSquares()
              && run.residual.scaled() <= TUNING.accumulated() * system.rounding(run.trend.size);
      if (!(hasPassedBefore || isAtRounding)
          || stop.isCalledOff()
          || stop == Status.ITERATION_LIMIT) {
        return failure(stop);
      }
    }
    // Rounding as large as the tolerance can hide a load that a singular matrix cannot bear.
    boolean mayHideLoad =
        !system.method.isLeastSquares()
            && system.rounding(run.trend.size) > Math.max(tolerance, ROUNDING) * run.whole.scaled();
    Conditioning known = gatherEvidence(mayHideLoad);
    Status cutShort = controls.watch().cutShort();
    if (cutShort != null && known.isUnbounded()) {
      return verdict(cutShort, "", estimate(known), true);
    }
    if (mayHideLoad && known.nullVector() != null) {
      Singularity singular = new Singularity(run, known, controls);
      if (singular.hidesLoad()) {
        return singular(singular);
      }
    }
    return judgeError(known);
  }

  private Conditioning gatherEvidence(boolean mayHideLoad) {
    Conditioning known =
        isProbeOptional() ? evidence.atHand() : evidence.established(run, controls);
    boolean isSuspect =
        known.source() == Conditioning.Source.NONE && estimate(known) > controls.errorBound();
    boolean mayBeSingular = mayHideLoad && known.source() != Conditioning.Source.ENTRIES;
    return (isSuspect || mayBeSingular) && !Preconditioning.isUnderWay()
        ? evidence.probed(controls)
        : known;
  }

  private @Nullable Verdict judgeError(Conditioning known) {
    double bound = controls.errorBound();
    double error = estimate(known);
    if (known.isUnbounded() && bound < 1) {
      boolean isLost = known.source() == Conditioning.Source.LOST_IN_ROUNDING;
      return verdict(
          Status.ILL_CONDITIONED,
          isLost
              ? "x can move in a direction that changes the residual by less than its rounding"
              : "the residual is small, but this method fails on other right-hand sides, so the"
                  + " error has no bound",
          Math.max(Math.max(error, known.leftOver()), 2 * bound),
          isLost);
    }
    Size x = referenceSize();
    double left = reducible(run.withoutRounding, gain);
    Size guard = known.noiseGain().times(TUNING.caution()).max(Size.all(known.guard()));
    double perUnit = gain.max(guard).shareOf(x);
    double guarded = Math.max(error, guard.shareOf(x) * left);
    Size worst = worstGain(known);
    double rounding =
        Math.min(run.residual.scaled(), TUNING.accumulated() * system.rounding(run.trend.size));
    if ((guarded <= bound && worst.shareOf(x) * rounding <= bound)
        || known.isUnbounded()
        || Preconditioning.isUnderWay()) {
      return converged(error, known);
    }
    double needed = TUNING.aim() * bound / perUnit;
    if (run.hasReachedGoal && guarded > bound && left > needed && needed < ceiling) {
      ceiling = needed;
      return null;
    }
    // A load of noise has no solution if a square matrix is singular.
    if (known.nullVector() == null || system.method.isLeastSquares()) {
      Refinement refinement = new Refinement(run, gain.max(worst), x, controls);
      error = refinement.errorAfterOneStep();
    } else {
      double noise = reducible(run.residual, gain) / Math.sqrt(run.b.length);
      error = Math.max(gain.shareOf(x) * (left + noise), worst.shareOf(x) * run.residual.scaled());
    }
    Status cutShort = controls.watch().cutShort();
    if (cutShort != null) {
      return verdict(cutShort, "", error, true);
    }
    return error <= bound
        ? converged(error, known)
        : verdict(
            Status.ILL_CONDITIONED,
            String.format(
                Locale.ROOT, "the residual is small, but x may be off by %.1g of its size", error),
            error,
            run.hasReachedGoal);
  }

  /**
   * Returns the gain that rounding may meet. A method weighs each row by about the root of its
   * norm, and so works on large rows before their scaled residual shows it. Their gain can be so
   * much larger than it seems.
   */
  private Size worstGain(Conditioning known) {
    if (known.source() != Conditioning.Source.PROBE
        || known.nullVector() != null
        || system.method.isLeastSquares()) {
      return known.noiseGain();
    }
    RowBalance balance = system.scales.balance;
    double contrast = balance != null ? balance.contrast() : system.scales.rows.spread;
    return gain.times(Math.sqrt(contrast)).max(known.noiseGain());
  }

  /** Returns the size that errors are relative to. */
  private Size referenceSize() {
    Size x = run.trend.size;
    double least = ZERO * system.strength(run.whole) / system.norm();
    return x.scaled() >= least ? x : new Size(Double.POSITIVE_INFINITY, least, least);
  }

  /** Brings the gain up to date, and returns the relative error that it gives. */
  private double estimate(Conditioning known) {
    Size x = run.trend.size;
    Size seen = known.nullVector() == null ? run.trend.gain : Size.ZERO;
    Size least = Size.all(1 / system.norm());
    gain = seen.max(known.gain()).max(least).times(TUNING.caution());
    double floor = Math.ulp(run.residual.plain());
    Residual residual = run.residual.withNormal(Math.max(run.residual.normal(), floor));
    return Math.max(
        gain.shareOf(referenceSize()) * reducible(residual, gain),
        gain.max(known.noiseGain().times(TUNING.caution())).shareOf(referenceSize())
            * system.rounding(x));
  }

  private Verdict converged(double error, Conditioning known) {
    boolean isFit = system.method.isLeastSquares() && run.share(run.withoutRounding) > tolerance;
    boolean isRounding =
        run.share(run.residual) > tolerance && !meetsAbsoluteTolerance(run.residual, 1);
    boolean isKnown = system.scales.isExact || known.source() != Conditioning.Source.NONE;
    return verdict(
        Status.CONVERGED,
        isFit ? Verdict.IS_FIT : isRounding ? Verdict.AT_ROUNDING : "",
        isKnown ? error : Double.NaN,
        true);
  }

  private Verdict failure(Status stop) {
    if (stop == Status.NOT_FINITE) {
      return verdict(stop, "", Double.NaN, Double.isNaN(run.residual.plain()));
    }
    if (!Preconditioning.isUnderWay() && mayBeSingular(stop)) {
      int limit = (int) Math.min(controls.maxIterations(), 10L * run.iterations);
      Singularity singular =
          new Singularity(run, evidence.probed(controls.withLimit(limit)), controls);
      if (singular.explainsFailure()) {
        return singular(singular);
      }
    }
    double error = run.trend.size.plain() == 0 ? 1 : estimate(evidence.atHand());
    return verdict(stop, whyNot(), system.scales.isExact ? error : Double.NaN, stop.isCalledOff());
  }

  private boolean mayBeSingular(Status stop) {
    if (system.method.isLeastSquares() || system.preconditioning.failure() != null) {
      return false;
    }
    return switch (stop) {
      case BREAKDOWN, NOT_POSITIVE_DEFINITE, PRECONDITIONER_NOT_POSITIVE_DEFINITE -> true;
      case STAGNATED -> !run.wasSlow || run.iterations <= SHORT_SOLVE;
      case ITERATION_LIMIT -> run.iterations >= TUNING.longSolve();
      default -> false;
    };
  }

  /** Says why a solve failed whose plain residual would seem to be good enough. */
  private String whyNot() {
    if (!run.reason.isEmpty() || !(run.residual.plain() <= tolerance * run.whole.plain())) {
      return run.reason;
    }
    double scaled = run.residual.scaled() / run.whole.scaled();
    return scaled <= tolerance
        ? "the residual is small, but the error is not yet"
        : String.format(
            Locale.ROOT, "with each row divided by its norm, the residual is still %.3g", scaled);
  }

  private Verdict singular(Singularity singular) {
    singular.settleX();
    return verdict(
        Status.SINGULAR, singular.describe(), Double.POSITIVE_INFINITY, singular.isProven());
  }

  private Verdict verdict(Status status, String note, double error, boolean isFinal) {
    double residual = run.residual.plain() / run.whole.plain();
    Verdict.Remedy remedy =
        isFinal
            ? Verdict.Remedy.NONE
            : run.wasSlow || status == Status.ILL_CONDITIONED
                ? Verdict.Remedy.PATIENCE
                : Verdict.Remedy.OTHER_METHOD;
    return new Verdict(status, run.iterations, residual, note, error, remedy)
        .noting(system.preconditioning.note());
  }
}
